import type { PhotoId } from '../../core/photo-id.ts';
import type { Rating } from '../../core/rating.ts';
import { prefetch } from './prefetch.ts';
import { deleted, type Row, RowIndex } from './row-index.ts';

/** All that decides a photo's places. A stored photo and a change record both have it. */
export interface PhotoFacts {
  readonly rating: Rating | null;
  readonly votes: number;
  /** Null when the photo is gone. */
  readonly addedMs: number | null;
  readonly hidden: boolean;
}

const pageShift = 14;
const rowsPerPage = 2 ** pageShift;
const rowMask = rowsPerPage - 1;
/** Two doubles (the id and the time added), then two integers (the votes, and the rating with the hidden flag). */
const rowBytes = 24;

/**
 * What sorting needs of every photo. A row's fields lie side by side, so that a comparison touches one cache
 * line. The table grows by whole pages, so that it is never copied.
 */
export class PhotoTable {
  readonly #index = new RowIndex();
  readonly #doubles: Float64Array[] = [];
  readonly #integers: Int32Array[] = [];
  readonly #freeRows: Row[] = [];
  #rowCount = 0;

  /** Every row is below this. */
  get rowCount(): number {
    return this.#rowCount;
  }

  get bytes(): number {
    return this.#index.bytes + this.#rowCount * rowBytes;
  }

  /** A photo's row, or else `unknown` or `deleted`. */
  rowOf(photo: PhotoId): Row {
    return this.#index.get(photo);
  }

  /** Visits the rows of a slot's photos, in id order. */
  forEachIn(slot: number, visit: (row: Row) => void): void {
    this.#index.forEachIn(slot, visit);
  }

  /** Says that these rows are about to be read. */
  prefetch(rows: ArrayLike<Row>): void {
    for (let at = 0; at < rows.length; at++) prefetch(this.votes(rows[at] as Row));
  }

  id(row: Row): PhotoId {
    return (this.#doubles[row >>> pageShift] as Float64Array)[(row & rowMask) * 3] as number;
  }

  addedMs(row: Row): number {
    return (this.#doubles[row >>> pageShift] as Float64Array)[(row & rowMask) * 3 + 1] as number;
  }

  votes(row: Row): number {
    return (this.#integers[row >>> pageShift] as Int32Array)[(row & rowMask) * 6 + 4] as number;
  }

  rating(row: Row): Rating | null {
    const rating = this.#ratingAndFlag(row) >> 1;
    return rating < 0 ? null : rating;
  }

  isHidden(row: Row): boolean {
    return (this.#ratingAndFlag(row) & 1) === 1;
  }

  /** The rating under which the counters hold a photo, which a hidden one does not have. */
  countedRating(row: Row): Rating | null {
    return row < 0 || this.isHidden(row) ? null : this.rating(row);
  }

  agreesWith(row: Row, { rating, votes, addedMs, hidden }: PhotoFacts): boolean {
    return (
      this.rating(row) === rating &&
      this.votes(row) === votes &&
      this.addedMs(row) === addedMs &&
      this.isHidden(row) === hidden
    );
  }

  /** Stores a photo, or notes that it is gone. Returns its row, or `deleted`. */
  store(photo: PhotoId, { rating, votes, addedMs, hidden }: PhotoFacts): Row {
    let row = this.#index.get(photo);
    if (addedMs === null) {
      if (row >= 0) this.#freeRows.push(row);
      this.#index.set(photo, deleted);
      return deleted;
    }
    if (row < 0) {
      row = this.#freeRows.pop() ?? this.#newRow();
      this.#index.set(photo, row);
    }
    const doubles = this.#doubles[row >>> pageShift] as Float64Array;
    const integers = this.#integers[row >>> pageShift] as Int32Array;
    const at = row & rowMask;
    doubles[at * 3] = photo;
    doubles[at * 3 + 1] = addedMs;
    integers[at * 6 + 4] = votes;
    integers[at * 6 + 5] = ((rating ?? -1) << 1) | (hidden ? 1 : 0);
    return row;
  }

  #ratingAndFlag(row: Row): number {
    return (this.#integers[row >>> pageShift] as Int32Array)[(row & rowMask) * 6 + 5] as number;
  }

  #newRow(): Row {
    if (this.#rowCount % rowsPerPage === 0) {
      const page = new ArrayBuffer(rowsPerPage * rowBytes);
      this.#doubles.push(new Float64Array(page));
      this.#integers.push(new Int32Array(page));
    }
    return this.#rowCount++;
  }
}
