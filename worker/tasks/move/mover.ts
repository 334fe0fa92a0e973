import type { Turn } from '../../../cluster/admin/turn.ts';
import type { Cluster } from '../../../cluster/cluster.ts';
import { nextEpoch } from '../../../index-db/turn.ts';
import { MovingShard } from '../../../shard-db/move.ts';

/** Someone who has the turn and an epoch, and with them the right to move one range. */
export interface Mover {
  readonly cluster: Cluster;
  readonly turn: Turn;
  /** Every member of the cluster. Each connects when it is first used. */
  readonly shards: readonly MovingShard[];
}

/** Runs `work` under a new epoch. */
export async function withMover<Result>(
  cluster: Cluster,
  turn: Turn,
  work: (mover: Mover) => Promise<Result>,
): Promise<Result> {
  const epoch = await nextEpoch(cluster.index, turn.holder);
  await cluster.topology.refresh();
  const shards = cluster.topology.shards.map((shard) => new MovingShard(shard, epoch));
  try {
    return await work({ cluster, turn, shards });
  } finally {
    await Promise.all(shards.map(({ database }) => database.close()));
  }
}
