import { keepProblem } from '../../core/each-at-once.ts';
import { isProblem, Problem } from '../../core/problem.ts';
import type { SlotMap } from '../../core/slot-map.ts';
import { measureShard, type Shard, type ShardSize } from '../../shard-db/topology/shard.ts';
import type { Topology } from '../topology/topology.ts';

export interface Sizes {
  readonly map: SlotMap;
  /** By the shard's id. */
  readonly sizes: ReadonlyMap<number, ShardSize | Problem>;
}

const mostMaps = 3;

/** Counts each shard's photos by one map, so that a range which two shards hold at its cutover counts once. */
export async function measureShards(topology: Topology, shards: readonly Shard[]): Promise<Sizes> {
  for (let tries = 1; ; tries++) {
    const { map } = topology;
    const sizes = new Map(
      await Promise.all(
        shards.map(
          async (shard) =>
            [shard.id, await measureShard(shard, map.rangesOf(shard.id)).catch(keepProblem)] as const,
        ),
      ),
    );
    const isStale = [...sizes.values()].some((size) => isProblem(size, 'wrong_shard'));
    if (!isStale || tries === mostMaps || (await topology.refresh().catch(keepProblem)) instanceof Problem)
      return { map, sizes };
  }
}
