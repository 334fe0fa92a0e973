import { isEntry } from '../../../core/entry.ts';
import type { Figures } from '../../../core/orders.ts';
import { type PhotoId, slotOfPhoto } from '../../../core/photo-id.ts';
import type { Rating } from '../../../core/rating.ts';
import { grown } from './grown.ts';
import { deleted, type Row, RowIndex } from './row-index.ts';
import { type User, Users } from './users.ts';

/** All that decides a photo's places, but for its tags. A stored photo and a change record both have it. */
export interface PhotoFacts {
  readonly user: string;
  /** Null when the photo is gone. */
  readonly addedMs: number | null;
  readonly hidden: boolean;
  readonly rating: Rating | null;
  readonly votes: number;
  readonly points: number;
}

/** What a row holds. Each is one bit, so that a filter can ask for several at once. */
export const kinds = { free: 0, photo: 1, entry: 2, hiddenPhoto: 4, hiddenEntry: 8 } as const;

/** A copy of a row. */
export type SavedRow = [
  kind: number,
  id: PhotoId,
  user: User,
  addedMs: number,
  rating: number,
  votes: number,
  points: number,
];

export const freeRow: Readonly<SavedRow> = [kinds.free, 0, 0, 0, 0, 0, 0];

const noRating = -(2 ** 30);
const rowBytes = 37;

/** What filters and orders need of every photo. Each field is an array of its own, so a scan reads only those that it uses. */
export class PhotoTable implements Figures {
  readonly users: Users = new Users();
  readonly #index: RowIndex;
  #kinds = new Uint8Array();
  #ids = new Float64Array();
  #users = new Uint32Array();
  #addedMs = new Float64Array();
  #ratings = new Int32Array();
  #votes = new Int32Array();
  #points = new Float64Array();
  readonly #freeRows: Row[] = [];
  #rowCount = 0;

  constructor(expectedRows = 0) {
    this.#index = new RowIndex(expectedRows);
    this.#reserve(expectedRows);
  }

  /** Every row is below this. */
  get rowCount(): number {
    return this.#rowCount;
  }

  get bytes(): number {
    return this.#index.bytes + this.#kinds.length * rowBytes + this.users.bytes;
  }

  /** A photo's row, or else `unknown` or `deleted`. */
  rowOf(photo: PhotoId): Row {
    return this.#index.get(photo);
  }

  /** The rows of these users' photos, with the hidden ones and without entries. */
  rowsOf(users: readonly User[]): Uint32Array {
    // Each pass is a short loop, so that its cache misses overlap.
    const slots = users.map((user) => this.users.slot(user));
    const starts = slots.map((slot) => this.#index.startOf(slot));
    const ends = slots.map((slot) => this.#index.endOf(slot));
    let rows = new Uint32Array(this.users.photosOf(users));
    let count = 0;
    users.forEach((user, at) => {
      for (let place = starts[at] as number; place < (ends[at] as number); place++) {
        const row = this.#index.rowAt(place);
        if (row < 0 || this.#users[row] !== user) continue;
        // A snapshot may have more of a user's photos than there are now.
        if (count === rows.length) rows = grown(rows, count + 1);
        rows[count++] = row;
      }
    });
    return rows.subarray(0, count);
  }

  /** Moves those of the first `count` rows that are of these kinds, and have enough votes, to the front. Returns how many. */
  narrow(rows: Uint32Array, count: number, wantedKinds: number, minVotes: number): number {
    const kinds = this.#kinds;
    const votes = this.#votes;
    let kept = 0;
    for (let at = 0; at < count; at++) {
      const row = rows[at] as Row;
      // With no branch, the reads of many rows are under way at once.
      rows[kept] = row;
      kept += +(((kinds[row] as number) & wantedKinds) !== 0) & +((votes[row] as number) >= minVotes);
    }
    return kept;
  }

  narrowByTime(rows: Uint32Array, count: number, sinceMs: number, untilMs: number): number {
    const times = this.#addedMs;
    let kept = 0;
    for (let at = 0; at < count; at++) {
      const row = rows[at] as Row;
      rows[kept] = row;
      kept += +((times[row] as number) >= sinceMs) & +((times[row] as number) < untilMs);
    }
    return kept;
  }

  kind(row: Row): number {
    return this.#kinds[row] as number;
  }

  isHidden(row: Row): boolean {
    return this.kind(row) >= kinds.hiddenPhoto;
  }

  id(row: Row): PhotoId {
    return this.#ids[row] as PhotoId;
  }

  user(row: Row): User {
    return this.#users[row] as User;
  }

  addedMs(row: Row): number {
    return this.#addedMs[row] as number;
  }

  rating(row: Row): Rating | null {
    const rating = this.#ratings[row] as number;
    return rating === noRating ? null : rating;
  }

  votes(row: Row): number {
    return this.#votes[row] as number;
  }

  points(row: Row): number {
    return this.#points[row] as number;
  }

  /** Rounded half up, as rating_from.sql does. */
  average(row: Row): Rating {
    const votes = this.votes(row);
    return votes === 0 ? 0 : Math.floor((2 * this.points(row) + votes) / (2 * votes));
  }

  /** The rating under which the counters hold a photo, which a hidden one does not have. */
  countedRating(row: Row): Rating | null {
    return row < 0 || this.isHidden(row) ? null : this.rating(row);
  }

  /** Stores a photo, or notes that it is gone. Returns its row, or `deleted`. `user` spares it a look-up of the name. */
  store(photo: PhotoId, facts: PhotoFacts, user?: User): Row {
    let row = this.#index.get(photo);
    if (facts.addedMs === null) {
      if (row >= 0) this.#free(row);
      this.#index.set(photo, deleted);
      return deleted;
    }
    const isNew = row < 0;
    if (isNew) {
      row = this.#freeRows.pop() ?? this.#rowCount++;
      if (row === this.#kinds.length) this.#reserve(this.#rowCount);
      this.#index.set(photo, row);
      this.#ids[row] = photo;
      this.#users[row] = this.users.addPhoto(facts.user, slotOfPhoto(photo), user);
    }
    if (isNew || facts.addedMs > this.addedMs(row)) this.users.notePhotoAt(this.user(row), facts.addedMs);
    this.#kinds[row] = (isEntry(photo) ? kinds.entry : kinds.photo) * (facts.hidden ? kinds.hiddenPhoto : 1);
    this.#addedMs[row] = facts.addedMs;
    this.#ratings[row] = facts.rating ?? noRating;
    this.#votes[row] = facts.votes;
    this.#points[row] = facts.points;
    return row;
  }

  save(row: Row): SavedRow {
    const rating = this.#ratings[row] as number;
    return [
      this.kind(row),
      this.id(row),
      this.user(row),
      this.addedMs(row),
      rating,
      this.votes(row),
      this.points(row),
    ];
  }

  /** Puts a copy back, for as long as a snapshot is read, and leaves in that copy what the row held. */
  swap(row: Row, saved: SavedRow): void {
    const [wasUsed, id] = [this.kind(row) !== kinds.free, this.id(row)];
    swapAt(this.#kinds, row, saved, 0);
    swapAt(this.#ids, row, saved, 1);
    swapAt(this.#users, row, saved, 2);
    swapAt(this.#addedMs, row, saved, 3);
    swapAt(this.#ratings, row, saved, 4);
    swapAt(this.#votes, row, saved, 5);
    swapAt(this.#points, row, saved, 6);
    const isUsed = this.kind(row) !== kinds.free;
    if (wasUsed === isUsed && id === this.id(row)) return;
    if (wasUsed && this.rowOf(id) === row) this.#index.set(id, deleted);
    if (isUsed) this.#index.set(this.id(row), row);
  }

  #free(row: Row): void {
    this.users.removePhoto(this.user(row));
    this.#kinds[row] = kinds.free;
    this.#freeRows.push(row);
  }

  #reserve(rows: number): void {
    this.#kinds = grown(this.#kinds, rows);
    this.#ids = grown(this.#ids, rows);
    this.#users = grown(this.#users, rows);
    this.#addedMs = grown(this.#addedMs, rows);
    this.#ratings = grown(this.#ratings, rows);
    this.#votes = grown(this.#votes, rows);
    this.#points = grown(this.#points, rows);
  }
}

function swapAt(column: { [row: Row]: number }, row: Row, saved: SavedRow, field: number): void {
  const value = column[row] as number;
  column[row] = saved[field] as number;
  saved[field] = value;
}
