import { planTransfers, type Transfer } from '../../core/planner.ts';
import { Problem } from '../../core/problem.ts';
import type { MoveContent, NamedTransfer, Plan } from '../../core/schemas/shards.ts';
import type { Task } from '../../core/schemas/tasks.ts';
import { countSlots } from '../../core/slot-map.ts';
import type { StoredShard } from '../../index-db/topology.ts';
import type { Cluster } from '../cluster.ts';
import type { MemberShard } from '../topology.ts';
import { checkMove } from './checks.ts';

/** The moves that are running or waiting. */
export async function unfinishedMoves({ tasks }: Cluster): Promise<Task<MoveContent>[]> {
  return (await tasks.own.unfinished('move')) as Task<MoveContent>[];
}

/** The shards as they are now. `leaving` weighs nothing, nor does one that any task is draining. */
export async function weighedShards(cluster: Cluster, leaving?: number): Promise<MemberShard[]> {
  const [moves] = await Promise.all([unfinishedMoves(cluster), cluster.topology.refresh()]);
  return cluster.topology.shards.map((shard) =>
    shard.id === leaving || moves.some(({ content }) => content.drain === shard.id)
      ? { ...shard, weight: 0 }
      : shard,
  );
}

/** Plans for these shards and weights, and checks that each pair of them could do its part. */
export async function checkedPlan({ topology }: Cluster, shards: readonly MemberShard[]): Promise<Plan> {
  const { map } = topology;
  const moves = planTransfers(map.ranges, shards).map((transfer) => withNames(transfer, shards));
  for (const source of shards) {
    for (const target of shards) {
      const isPair = moves.some((move) => move.source === source.name && move.target === target.name);
      if (isPair) await checkMove(source, target);
    }
  }
  return {
    slots: countSlots(moves),
    moves,
    shards: shards.map(({ id, name, weight }) => {
      const slots = countSlots(map.rangesOf(id));
      const moved = (end: 'source' | 'target'): number =>
        countSlots(moves.filter((move) => move[end] === name));
      return { name, weight, slots, slotsAfter: slots + moved('target') - moved('source') };
    }),
  };
}

export function withNames(
  { from, to, source, target }: Transfer,
  shards: readonly StoredShard[],
): NamedTransfer {
  const nameOf = (id: number): string => shards.find((shard) => shard.id === id)?.name as string;
  return { from, to, source: nameOf(source), target: nameOf(target) };
}

export function shardNamed<Shard extends StoredShard>(name: string, shards: readonly Shard[]): Shard {
  const shard = shards.find((member) => member.name === name);
  if (shard) return shard;
  const names = shards.map((member) => member.name).join(', ');
  throw new Problem('not_found', `No shard has that name. The shards are ${names}.`);
}
