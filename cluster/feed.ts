import { LRUCache } from 'lru-cache';
import { type Change, type PackedChange, unpackChange } from '../core/change.ts';
import { Condition } from '../core/condition.ts';
import type { FeedMark } from '../core/marks.ts';
import { type FeedHeader, followFeed, type StoredBatch } from '../index-db/feed.ts';
import type { Database } from '../postgres/database.ts';
import type { Signals } from './signals.ts';

export interface FeedBatch extends FeedHeader {
  readonly changes: readonly Change[];
}

const pollMs = { alone: 20, withBus: 500 };
const recentChanges = 20_000;

/**
 * This process's one window on the feed. Batches come by signal where they can, and by polling when it hears
 * nothing or finds a gap. However many followers there are, each batch is fetched and parsed once.
 */
export class Feed {
  readonly #index: Database;
  readonly #signals: Signals;
  readonly #recent = new LRUCache<number, FeedBatch>({
    maxSize: recentChanges,
    sizeCalculation: ({ changes }) => 10 + changes.length,
  });
  readonly #reads = new Map<number, Promise<FeedBatch[]>>();
  readonly #news = new Condition();
  #head = -1;
  #heardAtMs = performance.now();

  constructor(index: Database, signals: Signals) {
    this.#index = index;
    this.#signals = signals;
    signals.on('feed', (stored) => {
      this.#remember(stored);
      this.hearOf(stored.header.batch);
    });
  }

  /** The newest batch that this process has heard of. */
  get head(): number {
    return this.#head;
  }

  /** When it last had news from the index database, by `performance.now()`. */
  get heardAtMs(): number {
    return this.#heardAtMs;
  }

  /** Takes note that the feed has just been seen to reach this batch. Followers that are behind read on. */
  hearOf(batch: number): void {
    this.#head = Math.max(this.#head, batch);
    this.#heardAtMs = performance.now();
    this.#news.notify();
  }

  /**
   * The batches that follow `mark`, with no gap. With nothing new, it waits for one poll and gives none.
   * Throws `rewound` when the mark is no longer in the feed: the follower must then start afresh.
   */
  async after(mark: FeedMark, signal: AbortSignal): Promise<FeedBatch[]> {
    const quietMs = this.#signals.bus?.connected ? pollMs.withBus : pollMs.alone;
    await this.#news.until(
      () => this.#head !== mark.batch,
      this.#heardAtMs + quietMs - performance.now(),
      signal,
    );
    const batches = this.#recall(mark);
    if (batches.length > 0 || signal.aborted) return batches;
    if (this.#head === mark.batch && performance.now() < this.#heardAtMs + quietMs / 2) return [];

    let read = this.#reads.get(mark.token);
    if (!read) {
      read = this.#read(mark).finally(() => this.#reads.delete(mark.token));
      this.#reads.set(mark.token, read);
    }
    return read;
  }

  #recall(mark: FeedMark): FeedBatch[] {
    const batches: FeedBatch[] = [];
    for (let last = mark; ; ) {
      const next = this.#recent.peek(last.batch + 1);
      if (next?.previousToken !== last.token) return batches;
      batches.push(next);
      last = next;
    }
  }

  async #read(mark: FeedMark): Promise<FeedBatch[]> {
    const headBefore = this.#head;
    const batches = (await followFeed(this.#index, mark)).map((stored) => this.#remember(stored));
    // An empty read shows where the head is, even if that is lower than before, as it is after a restore.
    if (batches.length === 0 && this.#head === headBefore) this.#head = mark.batch;
    this.hearOf(batches.at(-1)?.batch ?? mark.batch);
    return batches;
  }

  #remember({ header, body }: StoredBatch): FeedBatch {
    const hasChanges = header.kind === 'changes';
    const batch = {
      ...header,
      changes: hasChanges ? (JSON.parse(body) as PackedChange[]).map(unpackChange) : [],
    };
    this.#recent.set(batch.batch, batch);
    return batch;
  }
}
