import { LRUCache } from 'lru-cache';
import { type Change, isRetagging, parseChanges } from '../../core/change.ts';
import { Condition } from '../../core/condition.ts';
import type { FeedPosition } from '../../core/positions.ts';
import { isProblem } from '../../core/problem.ts';
import { type FeedHeader, followFeed } from '../../index-db/feed/batches.ts';
import type { Database } from '../../postgres/database.ts';
import type { Signals, Topics } from '../process/signals.ts';

export interface FeedBatch extends FeedHeader {
  readonly changes: readonly Change[];
  /** Those of them that are not votes, and so may have changed a photo's tags. They are kept, where `changes` may have to be parsed again. */
  readonly retaggings: readonly Change[];
}

/** How long it may hear nothing before it asks the index database. The feed is idle once it has not grown for a second. */
const quietMs = { busy: 20, idle: 100, withHeartbeat: 500 };
/** Signals from two relays may cross, so a gap is given this long to fill before it costs a query. */
const gapMs = 20;
/** Followers get control back at least this often. */
const longestWaitMs = 100;
/** About 20,000 changes. */
const recentBytes = 2 * 1024 * 1024;
/** Parsed changes are kept just for the followers that are in step. Kept longer, they cost more to collect than to parse. */
const parsedBatches = 4;

/**
 * This process's one window on the feed. Batches come by signal where they can, and by polling when it hears
 * nothing or finds a gap. However many followers there are, each batch is fetched once.
 */
export class Feed {
  readonly #index: Database;
  readonly #recent = new LRUCache<number, FeedBatch>({ maxSize: recentBytes });
  readonly #parsed = new LRUCache<FeedBatch, readonly Change[]>({ max: parsedBatches });
  readonly #reads = new Map<number, Promise<FeedBatch[]>>();
  readonly #news = new Condition();
  #end: FeedPosition = { batch: -1, token: 0 };
  #heartbeatAtMs = -Infinity;
  #heardAtMs = performance.now();
  #grewAtMs = -Infinity;

  constructor(index: Database, signals: Signals) {
    this.#index = index;
    signals.on('feed', (stored) => {
      this.#remember(stored);
      this.hearOf(stored.header.batch, stored.header.token);
    });
    signals.on('heartbeat', ({ batch, token }) => {
      this.#heartbeatAtMs = performance.now();
      this.hearOf(batch, token);
    });
  }

  /** The newest batch that this process has heard of. */
  get end(): number {
    return this.#end.batch;
  }

  /** When it last had news from the index database, by `performance.now()`. */
  get heardAtMs(): number {
    return this.#heardAtMs;
  }

  /** Whether a leader's heartbeat is coming in. It tells of every batch, even one that no signal carried. */
  get hasHeartbeat(): boolean {
    return performance.now() < this.#heartbeatAtMs + quietMs.withHeartbeat;
  }

  /** Takes note that the feed has just been seen to reach this batch. Followers that are behind read on. */
  hearOf(batch: number, token: number): void {
    if (batch > this.#end.batch) this.#grewAtMs = performance.now();
    // An earlier batch is late news, or comes from a restored database. If nothing else comes, a poll tells which.
    if (batch >= this.#end.batch) {
      this.#end = { batch, token };
      this.#heardAtMs = performance.now();
    }
    this.#news.notify();
  }

  /**
   * The batches that follow `position`, with no gap. With nothing new, it waits a moment and gives none.
   * Throws `rewound` when the position is no longer in the feed: the follower must then start afresh.
   */
  async after(position: FeedPosition, signal: AbortSignal): Promise<FeedBatch[]> {
    await this.#news.until(() => !this.#isEnd(position), Math.min(this.#msToPoll, longestWaitMs), signal);
    if (this.hasHeartbeat && this.#end.batch > position.batch) {
      await this.#news.until(() => this.#recent.has(position.batch + 1), gapMs, signal);
    }
    const batches = this.#recall(position);
    if (batches.length > 0 || signal.aborted) return batches;
    if (this.#isEnd(position) && this.#msToPoll > 0) return [];

    let read = this.#reads.get(position.token);
    if (!read) {
      read = this.#read(position).finally(() => this.#reads.delete(position.token));
      this.#reads.set(position.token, read);
    }
    return read;
  }

  get #msToPoll(): number {
    const nowMs = performance.now();
    const aloneMs = nowMs < this.#grewAtMs + 1000 ? quietMs.busy : quietMs.idle;
    return this.#heardAtMs + (this.hasHeartbeat ? quietMs.withHeartbeat : aloneMs) - nowMs;
  }

  #isEnd({ batch, token }: FeedPosition): boolean {
    return this.#end.batch === batch && this.#end.token === token;
  }

  #recall(position: FeedPosition): FeedBatch[] {
    const batches: FeedBatch[] = [];
    for (let last = position; ; ) {
      const next = this.#recent.peek(last.batch + 1);
      if (next?.previousToken !== last.token) return batches;
      batches.push(next);
      last = next;
    }
  }

  async #read(position: FeedPosition): Promise<FeedBatch[]> {
    const endBefore = this.#end;
    const stored = await followFeed(this.#index, position).catch((error) => {
      // What is remembered may lead from the restored feed back into the one that was lost.
      if (isProblem(error, 'rewound')) this.#recent.clear();
      throw error;
    });
    const batches = stored.map((each) => this.#remember(each));
    // An empty read shows where the end is, even if that is lower than before, as it is after a restore.
    if (batches.length === 0 && this.#end === endBefore) this.#end = position;
    const { batch, token } = batches.at(-1) ?? position;
    this.hearOf(batch, token);
    return batches;
  }

  #remember({ header, body, changes: given }: Topics['feed']): FeedBatch {
    const parsed = this.#parsed;
    let retaggings: readonly Change[] | undefined;
    const keep = (changes: readonly Change[]): readonly Change[] => {
      parsed.set(batch, changes);
      retaggings ??= changes.filter(isRetagging);
      return changes;
    };
    // A command follows only the topology, and never asks for either.
    const batch: FeedBatch = {
      ...header,
      get changes() {
        return header.kind === 'changes' ? (parsed.get(batch) ?? keep(parseChanges(body))) : [];
      },
      get retaggings() {
        retaggings ??= this.changes.filter(isRetagging);
        return retaggings;
      },
    };
    if (given) keep(given);
    this.#recent.set(batch.batch, batch, { size: 1000 + body.length });
    return batch;
  }
}
