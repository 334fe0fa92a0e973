import type { Change, OwnWrite } from '../../../core/change.ts';
import { Counters, type PackedCounters } from '../../../core/counters.ts';
import { contestOf, entriesPerPhoto, firstEntry, isEntry, photoOf } from '../../../core/entry.ts';
import { limits } from '../../../core/limits.ts';
import type { Photo } from '../../../core/photo.ts';
import type { PhotoId } from '../../../core/photo-id.ts';
import type { FeedPosition, ShardPosition } from '../../../core/positions.ts';
import type { Rating } from '../../../core/rating.ts';
import type { Ranking } from '../../../core/standing.ts';
import type { FeedProgress } from '../../../index-db/feed/batches.ts';
import type { FeedBatch } from '../../feed/feed.ts';
import { DocumentCache } from '../documents/document-cache.ts';
import { PageCache } from '../documents/page-cache.ts';
import { freeRow, type PhotoFacts, PhotoTable } from '../structures/photo-table.ts';
import { type Row, unknown } from '../structures/row-index.ts';
import { Boards } from './boards.ts';
import { KeyCache } from './key-cache.ts';
import { OutboxProgress } from './outbox-progress.ts';
import type { Snapshot } from './snapshot.ts';
import type { TagSet } from './tag-set.ts';

/** A photo as it is now, with the tags that it may have had before. */
export type PhotoUpdate = PhotoFacts & Pick<Change, 'photo' | 'tags' | 'oldTags'>;

const maxAwaited = 100_000;
/** Pages are on the heap, so they take this much of the budget, and no more of one that is above the least default. */
const pagesShare = 1 / 6;

/**
 * All that a proxy knows of the photos: the counters, the photo table, the tags' sets, the boards and the cached documents.
 * Each change record updates them all at once, so whatever is read from here in one go belongs to one moment.
 */
export class ViewState {
  readonly counters: Counters;
  readonly table: PhotoTable;
  readonly tags: Map<string, TagSet> = new Map();
  readonly boards: Boards = new Boards();
  readonly documents: DocumentCache;
  readonly pages: PageCache;
  readonly keys: KeyCache = new KeyCache();
  /** Those of the scans that have paused. */
  readonly snapshots: Set<Snapshot> = new Set();
  /** The budget of its caches, unless that is the default. */
  readonly cacheBytes: number | undefined;
  /** Set once it cannot follow the feed, as after a restore. */
  isVoid = false;
  #hasSeenRepair = false;
  #hasOutlastedRepair = false;
  readonly #outboxes = new Map<number, OutboxProgress>();
  /** The photos of the own writes that are waiting. */
  readonly #awaited = new Map<PhotoId, ShardPosition>();
  #position: FeedPosition;
  #rewoundTo: Snapshot | undefined;

  constructor(counters: PackedCounters, progress: FeedProgress, cacheBytes?: number) {
    this.cacheBytes = cacheBytes;
    this.counters = new Counters(counters);
    this.table = new PhotoTable(this.counters.total);
    this.documents = new DocumentCache(this.table);
    this.pages = new PageCache(pagesShare * Math.min(cacheBytes ?? Infinity, limits.cacheBytes));
    this.#position = progress;
    for (const [shard, { position }] of Object.entries(progress.checkpoints)) {
      this.#outboxes.set(Number(shard), new OutboxProgress(position));
    }
  }

  /** The last batch of the feed that it has taken in. */
  get position(): FeedPosition {
    return this.#position;
  }

  /** Whether it is void, or may have been loaded from the damage that a repair has since mended. */
  get needsReload(): boolean {
    return this.isVoid || this.#hasSeenRepair;
  }

  /** Whether that repair has ended too, so that no fresh read may come from here. */
  get isOutdated(): boolean {
    return this.isVoid || this.#hasOutlastedRepair;
  }

  get awaitsAny(): boolean {
    return this.#awaited.size > 0;
  }

  get outboxes(): ReadonlyMap<number, OutboxProgress> {
    return this.#outboxes;
  }

  /** Whether the photo table and the tags' sets show an earlier moment just now. The counters and boards never do. */
  get isRewound(): boolean {
    return this.#rewoundTo !== undefined;
  }

  /** Runs `read` on the moment of a snapshot. */
  asOf<Result>(snapshot: Snapshot | undefined, read: () => Result): Result {
    if (!snapshot || snapshot.isCurrent) return read();
    snapshot.swap(this.table);
    this.#rewoundTo = snapshot;
    try {
      return read();
    } finally {
      this.#rewoundTo = undefined;
      snapshot.swap(this.table);
    }
  }

  /** A row's cached document, of the moment that the table shows. */
  documentOf(row: Row): Photo | undefined {
    const changed = this.#rewoundTo?.documents;
    return changed?.has(this.table.id(row)) ? changed.get(this.table.id(row)) : this.documents.get(row);
  }

  outbox(shard: number): OutboxProgress {
    if (!this.#outboxes.has(shard)) this.#outboxes.set(shard, new OutboxProgress(0));
    return this.#outboxes.get(shard) as OutboxProgress;
  }

  hasReached({ shard, position }: ShardPosition): boolean {
    return this.outbox(shard).reached >= position;
  }

  /** The outbox position of this proxy's last write to a photo or its entries, if the state has yet to reach it. */
  awaited(photo: PhotoId): ShardPosition | undefined {
    return this.#awaited.size === 0 ? undefined : this.#awaited.get(photoOf(photo));
  }

  /** The row that stands for a photo in a tag, whose set is loaded: its own, or that of its entry if it has one. */
  rowOn(tag: string | undefined, photo: PhotoId): Row {
    if (contestOf(tag) === undefined) return this.table.rowOf(photo);
    const [members, first] = [this.tags.get(tag as string)?.rows, firstEntry(photo)];
    if (!members || first === undefined) return unknown;
    for (let entry = first; entry < first + entriesPerPhoto; entry++) {
      const row = this.table.rowOf(entry);
      if (row >= 0 && members.has(row)) return row;
    }
    return unknown;
  }

  /** The rank of a photo with this rating. The ranking may hold it under an older one, which is left out. */
  rankIn(ranking: Ranking, photo: PhotoId, rating: Rating): number {
    const counted = this.table.countedRating(this.table.rowOf(photo)) ?? rating;
    return 1 + ranking.above(rating) - (counted > rating ? 1 : 0);
  }

  applyBatch(batch: FeedBatch): void {
    this.#hasSeenRepair ||= batch.kind === 'repair';
    this.#hasOutlastedRepair ||= batch.kind === 'repaired' && this.#hasSeenRepair;
    if (this.isVoid) return;
    if (batch.kind === 'changes') {
      const { changes } = batch;
      const shard = batch.source as number;
      const known = this.outbox(shard).follow(batch.sourcePosition as number, changes);
      this.isVoid = known === undefined;
      if (known === undefined) return;
      this.#applyAll(changes.slice(known));
      this.#applyWaiting(shard);
    }
    this.#position = { batch: batch.batch, token: batch.token };
  }

  /** Takes in the records of an outbox that follow what it has reached, up to `position`. */
  applyAhead({ shard, position }: ShardPosition, changes: readonly Change[]): void {
    this.#lead(shard, position, changes);
    this.#applyWaiting(shard);
  }

  /** Takes in a write by this proxy, now or once it has what came before. Returns false if too many are waiting. */
  applyOwn(shard: number, write: OwnWrite): boolean {
    const { position, changes, unchanged } = write;
    const { reached, waiting } = this.outbox(shard);
    if (position <= reached) return true;
    const readAt = { shard, position };
    if (position === reached + 1 && changes.length > 0) {
      this.applyAhead(readAt, changes);
      return true;
    }
    for (const change of changes) this.keys.apply(change);
    if (this.#awaited.size >= maxAwaited || waiting.length >= maxAwaited) return false;
    waiting.splice(waiting.findLastIndex((other) => other.position <= position) + 1, 0, write);
    for (const change of [...changes, ...unchanged]) {
      const photo = photoOf(change.photo);
      const earlier = this.#awaited.get(photo);
      if (earlier?.shard !== shard || earlier.position < position) this.#awaited.set(photo, readAt);
    }
    return true;
  }

  /** Stores a photo in the table and in its tags' sets, and moves it on the boards. The counters follow change records alone. */
  store(update: PhotoUpdate): void {
    const { photo, tags, oldTags } = update;
    const before = this.table.rowOf(photo);
    const touched = oldTags?.length ? [...new Set([...tags, ...oldTags])] : tags;
    const boards = this.boards.of(touched);
    // Changes that are held back must be made while the photo still has its time and id.
    for (const board of boards) {
      if (before >= 0) board.leave(before);
      board.items.settle();
    }
    const row = this.#storeRow(photo, before, update);
    touched.forEach((tag, index) => {
      const set = this.tags.get(tag);
      if (set) this.#setMember(set, photo, Math.max(row, before), row >= 0 && index < tags.length);
    });
    if (row >= 0) for (const board of boards) board.enter(row);
  }

  /** `store`, for a `rated` record, which leaves the tags alone. */
  #storeVotes(change: Change): void {
    const { table } = this;
    const { photo, tags, addedMs, hidden } = change;
    const row = table.rowOf(photo);
    if (row < 0 || hidden !== table.isHidden(row) || addedMs !== table.addedMs(row)) {
      this.store(change);
      return;
    }
    const boards = this.boards.of(tags);
    for (const board of boards) if (board.followsVotes) board.leave(row);
    this.#storeRow(photo, row, change);
    for (const board of boards) if (board.followsVotes) board.enter(row);
  }

  #storeRow(photo: PhotoId, before: Row, facts: PhotoFacts): Row {
    this.pages.dropPagesOf(before);
    if (this.snapshots.size === 0) return this.table.store(photo, facts);
    const saved = before < 0 ? freeRow : this.table.save(before);
    const row = this.table.store(photo, facts);
    const changed = Math.max(row, before);
    if (changed >= 0) for (const snapshot of this.snapshots) snapshot.noteRow(changed, saved);
    return row;
  }

  #setMember({ rows, heardOf }: TagSet, photo: PhotoId, row: Row, isMember: boolean): void {
    heardOf?.add(photo);
    if (row < 0 || rows.has(row) === isMember) return;
    rows.toggle(row);
    for (const snapshot of this.snapshots) snapshot.noteToggle(rows, row);
  }

  #lead(shard: number, position: number, changes: readonly Change[]): void {
    this.outbox(shard).lead(position, changes);
    this.#applyAll(changes);
  }

  #applyWaiting(shard: number): void {
    const outbox = this.outbox(shard);
    for (
      let write = outbox.waiting[0];
      write && write.position <= outbox.reached + 1;
      write = outbox.waiting[0]
    ) {
      if (write.position > outbox.reached) {
        if (write.changes.length === 0) return;
        this.#lead(shard, write.position, write.changes);
      }
      outbox.waiting.shift();
      for (const change of [...write.changes, ...write.unchanged]) {
        const photo = photoOf(change.photo);
        const readAt = this.#awaited.get(photo);
        if (readAt && this.hasReached(readAt)) this.#awaited.delete(photo);
      }
    }
  }

  /** Records that are half applied can be neither repeated nor skipped, so a failure makes the state void. */
  #applyAll(changes: readonly Change[]): void {
    try {
      for (const change of changes) this.#apply(change);
    } catch (error) {
      this.isVoid = true;
      throw error;
    }
  }

  #apply(change: Change): void {
    const { kind, photo, hidden, rating, oldRating } = change;
    if (kind !== 'restated' && !isEntry(photo)) this.counters.move(oldRating, hidden ? null : rating);
    if (kind === 'restated' && !isEntry(photo)) this.#dropBoardsOfStray(change);
    for (const { documents } of this.snapshots)
      if (!documents.has(photo)) documents.set(photo, this.documents.peek(this.table.rowOf(photo)));
    this.documents.apply(change);
    if (kind === 'rated') this.#storeVotes(change);
    else this.store(change);
    this.keys.apply(change);
  }

  /** A repair may take a photo out of tags that it never had. Their boards heard of none of its votes, so cannot find it. */
  #dropBoardsOfStray({ tags, oldTags }: Change): void {
    const strayTags = oldTags?.filter((tag) => !tags.includes(tag)) ?? [];
    for (const board of this.boards.of(strayTags)) if (board.query.tags.length > 0) this.boards.drop(board);
  }
}
