import type { Database } from '../postgres/database.ts';
import { type Head, readHead, type Shard } from '../shard-db/shard.ts';
import { batchedByShard } from './shard-batchers.ts';

/** Reads where the shards stand, and remembers which of them did not answer. */
export class Heads {
  readonly #down = new WeakSet<Database>();
  readonly #read = batchedByShard<void, Head>(
    async (shard, waiting) => {
      try {
        const head = await readHead(shard);
        this.#down.delete(shard.database);
        return waiting.map(() => head);
      } catch (error) {
        this.#down.add(shard.database);
        throw error;
      }
    },
    Infinity,
    'readHead',
  );

  /** The shard's head, as of some moment after this call. Concurrent calls share a query. */
  read(shard: Shard): Promise<Head> {
    return this.#read(shard);
  }

  /** Whether the last read of this shard's head failed. */
  isDown(shard: Shard): boolean {
    return this.#down.has(shard.database);
  }
}
