import { Batcher } from '../core/batcher.ts';
import type { Problem } from '../core/problem.ts';
import type { Database } from '../postgres/database.ts';
import type { Shard } from '../shard-db/shard.ts';

export type ShardCall<Item, Result> = (shard: Shard, items: Item[]) => Promise<readonly (Result | Problem)[]>;

/** Hands an item to a shard, in a batch with others. */
export type Batched<Item, Result> = (shard: Shard, item: Item) => Promise<Result>;

/** Gives each shard its own batcher for one kind of call, so that a slow shard holds up no other. */
export function batchedByShard<Item, Result>(
  call: ShardCall<Item, Result>,
  maxBatch?: number,
): Batched<Item, Result> {
  const batchers = new WeakMap<Database, Batcher<Item, Result>>();
  return (shard, item) => {
    let batcher = batchers.get(shard.database);
    if (!batcher) {
      batcher = new Batcher(shard.name, (items) => call(shard, items), maxBatch);
      batchers.set(shard.database, batcher);
    }
    return batcher.add(item);
  };
}
