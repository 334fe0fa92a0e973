import type { ShardMoment } from '../../core/photo.ts';
import type { Shard } from '../../shard-db/shard.ts';
import type { Feed } from '../feed.ts';
import type { Heads } from '../heads.ts';

interface Watch {
  /** Everything that the shard had committed by this time is in memory. */
  currentAtMs: number;
  /** Heads that were read, and have not been reached yet, oldest first. */
  readonly samples: (ShardMoment & { readonly readAtMs: number })[];
  isReading: boolean;
}

const maxSamples = 240;

/**
 * How far a proxy is behind: the age of the oldest shard head known to be applied, or of the last news from
 * the index database. So a dead relay, shard or index shows, and nothing needs to write a heartbeat.
 */
export class Lag {
  readonly #feed: Feed;
  readonly #heads: Heads;
  readonly #positionOf: (shard: number) => number;
  #watches = new Map<number, Watch>();
  #currentAtMs = performance.now();

  constructor(feed: Feed, heads: Heads, positionOf: (shard: number) => number) {
    this.#feed = feed;
    this.#heads = heads;
    this.#positionOf = positionOf;
  }

  get ms(): number {
    return performance.now() - Math.min(this.#currentAtMs, this.#feed.heardAtMs);
  }

  /** The time, by `performance.now()`, up to which a shard's writes are all in memory. */
  currentAtMs(shard: number): number {
    return this.#watches.get(shard)?.currentAtMs ?? Infinity;
  }

  /** Reads the heads of these shards in the background, and forgets any other shard. */
  sample(shards: readonly Shard[]): void {
    const fresh = (): Watch => ({ currentAtMs: performance.now(), samples: [], isReading: false });
    this.#watches = new Map(shards.map(({ id }) => [id, this.#watches.get(id) ?? fresh()]));
    for (const shard of shards) void this.#read(shard, this.#watches.get(shard.id) as Watch);
  }

  /** Call when the memory has advanced. */
  update(): void {
    this.#currentAtMs = Infinity;
    for (const watch of this.#watches.values()) {
      const reached = watch.samples.findLastIndex(
        ({ shard, position }) => this.#positionOf(shard) >= position,
      );
      watch.currentAtMs = watch.samples.splice(0, reached + 1).at(-1)?.readAtMs ?? watch.currentAtMs;
      this.#currentAtMs = Math.min(this.#currentAtMs, watch.currentAtMs);
    }
  }

  async #read(shard: Shard, watch: Watch): Promise<void> {
    if (watch.isReading) return;
    watch.isReading = true;
    const readAtMs = performance.now();
    const followed = this.#positionOf(shard.id);
    // A shard that does not answer, or was restored to before what is in memory, gives no sample: the lag grows.
    const head = await this.#heads.read(shard).catch(() => undefined);
    watch.isReading = false;
    if (!head || head.position < followed) return;
    if (watch.samples.length >= maxSamples) watch.samples.pop();
    watch.samples.push({ shard: shard.id, position: head.position, readAtMs });
    this.update();
  }
}
