import type { Change, OwnWrite } from '../../core/change.ts';
import { Counters, type PackedCounters } from '../../core/counters.ts';
import { contestOf, entriesPerPhoto, firstEntry, isEntry, photoOf } from '../../core/entry.ts';
import type { PhotoId } from '../../core/photo-id.ts';
import type { FeedPosition, ShardPosition } from '../../core/positions.ts';
import type { FeedProgress } from '../../index-db/feed/batches.ts';
import type { FeedBatch } from '../feed/feed.ts';
import { Boards } from './boards.ts';
import { DocumentCache } from './document-cache.ts';
import type { Family } from './family.ts';
import { KeyCache } from './key-cache.ts';
import { OutboxProgress } from './outbox-progress.ts';
import type { Owners } from './owners.ts';
import { type PhotoFacts, PhotoTable } from './photo-table.ts';
import { type Row, unknown } from './row-index.ts';

/** A photo as it is now, with the tags that it may have had before. */
export interface PhotoUpdate extends PhotoFacts, Pick<Change, 'photo' | 'tags' | 'oldTags'> {
  readonly user?: string;
}

const maxAwaited = 100_000;

/**
 * All that a proxy knows of the photos: the counters, the photo table, the boards and the cached documents. Each change
 * record updates them all at once, so whatever is read from here in one go belongs to one moment.
 */
export class ViewState {
  readonly counters: Counters;
  readonly table: PhotoTable = new PhotoTable();
  readonly boards: Boards = new Boards();
  readonly documents: DocumentCache = new DocumentCache();
  readonly keys: KeyCache = new KeyCache();
  owners: Owners | undefined;
  /** Set once it is known to be wrong, after a repair or a restore. It serves on until another has been loaded. */
  isVoid = false;
  readonly #outboxes = new Map<number, OutboxProgress>();
  /** The photos of the own writes that are waiting. */
  readonly #awaited = new Map<PhotoId, ShardPosition>();
  #position: FeedPosition;

  constructor(counters: PackedCounters, progress: FeedProgress) {
    this.counters = new Counters(counters);
    this.#position = progress;
    for (const [shard, { position }] of Object.entries(progress.checkpoints)) {
      this.#outboxes.set(Number(shard), new OutboxProgress(position));
    }
  }

  /** The last batch of the feed that it has taken in. */
  get position(): FeedPosition {
    return this.#position;
  }

  get outboxes(): ReadonlyMap<number, OutboxProgress> {
    return this.#outboxes;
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

  /** The row that stands for a photo on a tag's boards, which are built: its own, or that of its entry if it has one. */
  rowOn(tag: string | undefined, photo: PhotoId): Row {
    if (contestOf(tag) === undefined) return this.table.rowOf(photo);
    const [members, first] = [this.boards.membersOf(tag as string), firstEntry(photo)];
    if (!members || first === undefined) return unknown;
    for (let entry = first; entry < first + entriesPerPhoto; entry++) {
      const row = this.table.rowOf(entry);
      if (row >= 0 && members.has(row)) return row;
    }
    return unknown;
  }

  applyBatch(batch: FeedBatch): void {
    this.isVoid ||= batch.kind === 'repair';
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

  /** Stores a photo in the table, and moves it on the boards. The counters follow change records alone. */
  store(update: PhotoUpdate): void {
    const { photo, tags, oldTags, user } = update;
    const before = this.table.rowOf(photo);
    const familiesOf = (tags: readonly string[]): Family[] => this.boards.familiesOf(tags, isEntry(photo));
    if (before >= 0)
      for (const family of familiesOf(oldTags ? [...new Set([...tags, ...oldTags])] : tags))
        family.leave(before);
    const row = this.table.store(photo, update);
    if (row < 0) return;
    // A tag's board that is being built may have read this photo as a member, before the table had it.
    if (before < 0 && oldTags?.length) for (const family of familiesOf(oldTags)) family.leave(row);
    if (user) this.owners?.set(row, user);
    for (const family of familiesOf(tags)) family.enter(row);
  }

  /** `store`, for a `rated` record. */
  #storeVotes(change: Change): void {
    const { table } = this;
    const { photo, tags, addedMs, hidden, rating, votes } = change;
    const row = table.rowOf(photo);
    if (row < 0 || hidden || table.isHidden(row) || table.addedMs(row) !== addedMs) {
      this.store(change);
      return;
    }
    const move = { row, addedMs, oldRating: table.rating(row), oldVotes: table.votes(row), rating, votes };
    const families = this.boards.familiesOf(tags, isEntry(photo));
    for (const family of families) family.beforeVote(row);
    table.store(photo, change);
    for (const family of families) family.afterVote(move);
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

  #applyAll(changes: readonly Change[]): void {
    const { table } = this;
    table.prefetch(changes.map(({ photo }) => table.rowOf(photo)).filter((row) => row >= 0));
    for (const change of changes) this.#apply(change);
  }

  #apply(change: Change): void {
    const { kind, hidden, rating, oldRating } = change;
    if (kind !== 'restated' && !isEntry(change.photo)) this.counters.move(oldRating, hidden ? null : rating);
    if (kind === 'rated') this.#storeVotes(change);
    else this.store(change);
    this.documents.apply(change);
    this.keys.apply(change);
  }
}
