import type { Change } from '../../core/change.ts';
import { Counters, type PackedCounters } from '../../core/counters.ts';
import type { FeedMark, ShardMoment } from '../../core/marks.ts';
import type { PhotoId } from '../../core/photo-id.ts';
import { type PhotoState, stateOf, unknown } from '../../core/photo-states.ts';
import type { FeedProgress } from '../../index-db/feed.ts';
import type { FeedBatch } from '../feed.ts';
import { GlobalMirror } from './board-mirror.ts';
import { HotTags } from './hot-tags.ts';
import { PhotoCache } from './photo-cache.ts';

/** A write by this proxy that the feed has not brought back yet. */
interface OwnWrite {
  readonly moment: ShardMoment;
  readonly change: Change;
  /** The photo's state as the feed alone has it. */
  beneath: PhotoState;
}

const maxOwnWrites = 100_000;

/**
 * All that a proxy holds in memory, as of one batch of the feed, with its own newer writes laid on top. A
 * photo's state and the counters always change together, so a rank read from here is exact.
 */
export class Memory {
  readonly global: GlobalMirror;
  readonly tags: HotTags = new HotTags();
  readonly photos: PhotoCache = new PhotoCache();
  readonly #firstPositions: ReadonlyMap<number, number>;
  readonly #positions: Map<number, number>;
  readonly #ownByPhoto = new Map<PhotoId, OwnWrite>();
  /** For each shard, its own writes in about the order of their positions. */
  readonly #ownByShard = new Map<number, OwnWrite[]>();
  #mark: FeedMark;

  constructor(counters: PackedCounters, progress: FeedProgress) {
    this.global = new GlobalMirror(new Counters(counters));
    this.#mark = progress;
    this.#firstPositions = new Map(
      Object.entries(progress.checkpoints).map(([id, { position }]) => [Number(id), position]),
    );
    this.#positions = new Map(this.#firstPositions);
  }

  get mark(): FeedMark {
    return this.#mark;
  }

  /** The shards whose latest writes by this proxy are not in the feed yet. */
  get shardsAhead(): number[] {
    return [...this.#ownByShard].filter(([, writes]) => writes.length > 0).map(([shard]) => shard);
  }

  /** How far it has followed a shard's outbox. */
  positionOf(shard: number): number {
    return this.#positions.get(shard) ?? 0;
  }

  hasReached({ shard, position }: ShardMoment): boolean {
    return this.positionOf(shard) >= position;
  }

  /** Whether every change since this moment passes through this memory. What was read earlier may have missed one. */
  beganBy({ shard, position }: ShardMoment): boolean {
    return (this.#firstPositions.get(shard) ?? 0) <= position;
  }

  /** The tags that this proxy's own latest write gave a photo, until the feed brings that write back. */
  ownTagsOf(photo: PhotoId): readonly string[] | undefined {
    return this.#ownByPhoto.get(photo)?.change.tags;
  }

  applyBatch(batch: FeedBatch): void {
    if (batch.kind === 'changes') {
      const shard = batch.source as number;
      this.#positions.set(shard, batch.sourcePosition as number);
      this.#liftOwnWrites(shard);
      for (const change of batch.changes) this.#applyFromFeed(change);
    }
    this.#mark = { batch: batch.batch, token: batch.token };
  }

  /** Whether it knows what to take out of its counters for this change. */
  canShow({ photo, kind }: Change): boolean {
    return kind === 'added' || this.global.counted(photo) !== unknown;
  }

  /** Shows this proxy's writes at once. Returns false if it cannot, or if too many are waiting for the feed. */
  applyOwn(moment: ShardMoment, changes: readonly Change[]): boolean {
    if (this.hasReached(moment)) return true;
    const waiting = this.#ownByShard.get(moment.shard) ?? [];
    this.#ownByShard.set(moment.shard, waiting);
    if (waiting.length >= maxOwnWrites || !changes.every((change) => this.canShow(change))) {
      for (const { photo } of changes) this.photos.drop(photo);
      return false;
    }

    for (const change of changes) {
      const earlier = this.#ownByPhoto.get(change.photo);
      if (earlier?.moment.shard === moment.shard && earlier.moment.position > moment.position) continue;
      const shown = this.global.counted(change.photo);
      const own = { moment, change, beneath: earlier?.beneath ?? shown };
      this.#ownByPhoto.set(change.photo, own);
      waiting.push(own);
      this.#show(change, shown);
    }
    return true;
  }

  #applyFromFeed(change: Change): void {
    const own = this.#ownByPhoto.get(change.photo);
    if (own) this.global.counters.move(stateOf(own.change), own.beneath);
    this.#show(change, change.oldRating);
    if (own) {
      own.beneath = stateOf(change);
      this.#show(own.change, own.beneath);
    }
  }

  /** Takes the own writes that the feed has reached back out of the counters, to make way for its records. */
  #liftOwnWrites(shard: number): void {
    const waiting = this.#ownByShard.get(shard);
    if (!waiting) return;
    this.#ownByShard.set(
      shard,
      waiting.filter((own) => !this.hasReached(own.moment)),
    );
    for (const own of waiting) {
      if (!this.hasReached(own.moment) || this.#ownByPhoto.get(own.change.photo) !== own) continue;
      this.#ownByPhoto.delete(own.change.photo);
      this.global.counters.move(stateOf(own.change), own.beneath);
    }
  }

  #show(change: Change, countedBefore: PhotoState | null): void {
    this.global.counters.move(countedBefore, stateOf(change));
    this.global.place(change, true);
    this.tags.place(change);
    this.photos.drop(change.photo);
  }
}
