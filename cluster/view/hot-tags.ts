import { LRUCache } from 'lru-cache';
import { type Change, forEachBoard } from '../../core/change.ts';
import { Counters } from '../../core/counters.ts';
import { TagMirror } from './board-mirror.ts';

const maxBytes = 96 * 1024 * 1024;
/** The counters and the two list heads. */
const overheadBytes = Counters.bytes + 400_000;

/** A tag earns its mirror once reading it from its shard has cost about as much as loading it would. */
const earning = { reads: 16, photosPerRead: 2000, withinMs: 60_000 };

/** The mirrors of the tags that are read most, within a memory budget. */
export class HotTags {
  readonly #mirrors = new LRUCache<string, TagMirror>({
    maxSize: maxBytes,
    sizeCalculation: ({ bytes }) => bytes + overheadBytes,
  });
  readonly #reads = new LRUCache<string, number>({ max: 10_000, ttl: earning.withinMs, noUpdateTTL: true });
  #loading: { readonly tag: string; readonly mirror: TagMirror } | undefined;

  get(tag: string): TagMirror | undefined {
    return this.#mirrors.get(tag);
  }

  /** Counts a read that had to go to the shard. Returns whether it is time to load the tag. */
  earns(tag: string, photos: number): boolean {
    const reads = (this.#reads.get(tag) ?? 0) + 1;
    this.#reads.set(tag, reads);
    return (
      !this.#loading && !this.#mirrors.has(tag) && reads >= earning.reads + photos / earning.photosPerRead
    );
  }

  /** Makes a mirror, which takes in changes while `fill` loads it. One tag loads at a time. */
  async load(tag: string, fill: (mirror: TagMirror) => Promise<void>): Promise<void> {
    const mirror = new TagMirror(new Counters());
    this.#loading = { tag, mirror };
    try {
      await fill(mirror);
      this.#mirrors.set(tag, mirror);
    } finally {
      this.#loading = undefined;
      this.#reads.delete(tag);
    }
  }

  place(change: Change): void {
    if (this.#mirrors.size === 0 && !this.#loading) return;
    forEachBoard(change, (tag, isOn) => {
      const mirror = tag === this.#loading?.tag ? this.#loading.mirror : this.#mirrors.peek(tag);
      mirror?.place(change, isOn);
    });
  }
}
