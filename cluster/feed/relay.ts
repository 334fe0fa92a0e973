import { WakeSignal } from '../../core/condition.ts';
import { isProblem } from '../../core/problem.ts';
import type { Shard } from '../../shard-db/topology/shard.ts';
import { repeat } from '../process/repeat.ts';
import type { TopologyDeps } from '../topology/deps.ts';
import { OutboxRelay } from './outbox-relay.ts';

/**
 * The least time between two calls to the index database, so that a busy relay makes fuller, cheaper batches. All the
 * relays share that database, so the more there are, the longer each waits.
 */
const paceMs = { perShard: 12, least: 40, most: 100 };
/** This process signals its own writes. For those of others the relay polls: quickly, if it found some within a second. */
const pollMs = { quick: 20, slow: 100 };

/** Keeps one shard's relay going until `signal` aborts. It calls `heal` when the shard or the index was restored. */
export function relay(
  deps: TopologyDeps,
  shard: Shard,
  heal: () => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const { topology, signals, log } = deps;
  const outbox = new OutboxRelay(deps, shard);
  const [written, hurried] = [new WakeSignal(), new WakeSignal()];
  let hasOwnWrites = false;
  const onWrite = (id: number): void => {
    if (id !== shard.id) return;
    hasOwnWrites = true;
    written.wake();
  };
  signals.on('outbox', onWrite, signal);
  signals.on('written', ({ shard: id, write }) => id === shard.id && outbox.expect(write), signal);
  signals.on('hurry', written.wake, signal);
  signals.on('hurry', hurried.wake, signal);

  let foundAtMs = -Infinity;
  return repeat(`The relay of ${shard.name}`, log, signal, async () => {
    const startMs = performance.now();
    const wasSignalled = hasOwnWrites;
    hasOwnWrites = false;
    try {
      const { changes, hasMore } = await outbox.step();
      if (hasMore) return;
      if (changes > 0) {
        if (!wasSignalled) foundAtMs = startMs;
        await hurried.sleep(startMs + paceAmong(topology.shards.length) - performance.now(), signal);
      } else {
        await written.sleep(startMs < foundAtMs + 1000 ? pollMs.quick : pollMs.slow, signal);
      }
    } catch (error) {
      if (!isProblem(error, 'rewound')) throw error;
      await heal();
    }
  });
}

function paceAmong(shards: number): number {
  return Math.min(Math.max(paceMs.least, paceMs.perShard * shards), paceMs.most);
}
