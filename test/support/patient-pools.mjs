// Makes this process's pools wait a moment for a busy connection before they open another. Each new one is a server
// process with cold caches, and those cost a short test more than its own queries do. It leaves alone a test's own
// handles, which have no time limit: their calls may be meant to race.
import { clearTimeout, setImmediate, setTimeout } from 'node:timers';
import Pool from 'pg-pool';

/** A call that is blocked holds up no other for longer than this. */
const patienceMs = 60;

const { connect } = Pool.prototype;
const queues = new WeakMap();

const hasIdle = (pool) => pool.idleCount > pool.waitingCount;

function queueOf(pool) {
  if (!queues.has(pool)) {
    queues.set(pool, []);
    pool.on('release', () => setImmediate(() => hasIdle(pool) && queues.get(pool)[0]?.()));
  }
  return queues.get(pool);
}

/** For a test of the pools themselves. The function returned undoes it. */
export function usePlainPools() {
  Pool.prototype.connect = connect;
  return () => (Pool.prototype.connect = connectPatiently);
}

Pool.prototype.connect = connectPatiently;

function connectPatiently(...callback) {
  const wouldGrow = !hasIdle(this) && this.totalCount > 0 && this.totalCount < this.options.max;
  if (!wouldGrow || !this.options.query_timeout || callback.length > 0) return connect.apply(this, callback);
  const queue = queueOf(this);
  return new Promise((resolve) => {
    const goOn = () => {
      clearTimeout(timer);
      queue.splice(queue.indexOf(goOn), 1);
      resolve(connect.call(this));
    };
    const timer = setTimeout(goOn, patienceMs);
    queue.push(goOn);
  });
}
