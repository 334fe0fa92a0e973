import { sleep } from '../../core/condition.ts';
import type { Random } from './random.ts';
import type { DatabaseNode } from './testbed/database-node.ts';
import type { ProcessNode } from './testbed/process-node.ts';
import type { Testbed } from './testbed/testbed.ts';

export interface PlannedFault {
  readonly name: string;
  readonly target: string;
  /** Whether it must strike alone, because ending it takes the databases. */
  readonly alone: boolean;
  /** Starts the fault, and ends it after its time. */
  strike(): Promise<void>;
}

type Step = () => unknown;
type Kind = readonly [name: string, begin: Step, end: Step];

/** Every fault on every target, in rounds: each is shuffled, and has them all. */
export function* planFaults(testbed: Testbed, random: Random): Generator<PlannedFault, never> {
  const { index, shards, redis, proxies, worker } = testbed;
  const kindsByTarget = [
    ...[...proxies, worker].map((node) => [node.name, onProcess(node)] as const),
    ...[index, ...shards].map((node) => [node.name, [...onServer(node), late(node), late(node)]] as const),
    [redis.name, onServer(redis)] as const,
  ];
  for (;;) {
    const kinds = [
      ...kindsByTarget,
      ...[random.pick([index, ...shards])].map((node) => [node.name, [failover(testbed, node)]] as const),
    ].flatMap(([target, kinds]) => kinds.map((kind) => ({ target, kind })));
    for (const { target, kind } of random.shuffled(kinds)) {
      const [name, begin, end] = kind;
      const lastsMs = durationMs(random);
      yield {
        name: `${name} ${target}`,
        target,
        alone: name === 'fail over' || (name === 'kill' && /proxy|worker/.test(target)),
        async strike() {
          await begin();
          await sleep(lastsMs);
          await end();
        },
      };
    }
  }
}

/** Most are brief. Some outlast the leader's lease, and some every time-out and a task's lease. */
function durationMs(random: Random): number {
  if (random.chance(5)) return random.between(5200, 6000);
  return random.chance(7) ? random.between(2100, 3300) : random.between(100, 700);
}

function onProcess(node: ProcessNode): Kind[] {
  return [
    ['kill', () => node.kill(), () => node.start()],
    ['pause', () => node.pause(), () => node.resume()],
  ];
}

function onServer(node: DatabaseNode | Testbed['redis']): Kind[] {
  const restore = () => node.relay.restore();
  return [
    ['kill', () => node.server.kill(), () => node.server.start()],
    ['pause', () => node.server.pause(), () => node.server.resume()],
    ['cut', () => node.relay.cut(), restore],
    ['hang', () => node.relay.hang(), restore],
    ['mute', () => node.relay.mute(), restore],
  ];
}

function late(node: DatabaseNode): Kind {
  return ['strand calls to', () => node.address.strand(), () => node.address.deliver()];
}

/** The index database keeps its address. A shard gets a new one, which an operator must announce. */
function failover(testbed: Testbed, node: DatabaseNode): Kind {
  let standby: DatabaseNode['server'];
  return [
    'fail over',
    async () => {
      standby = await node.startStandby();
      await node.server.kill();
    },
    async () => {
      const isAnnounced = testbed.shards.slice(0, 2).includes(node);
      await node.failOver(standby, isAnnounced ? 'new' : 'same');
      if (isAnnounced) await testbed.command('shard', 'set-url', node.name, node.address.url);
    },
  ];
}
