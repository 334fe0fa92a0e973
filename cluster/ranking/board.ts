import type { BoardSpec } from '../../core/board-spec.ts';
import type { Rating } from '../../core/rating.ts';
import type { SortKey } from '../../core/sort-key.ts';
import type { Ranking, Tie } from '../../core/standing.ts';
import { orders, type ValueOf } from './orders.ts';
import type { PhotoTable } from './photo-table.ts';
import { radixSort } from './radix-sort.ts';
import type { Row } from './row-index.ts';
import { type ListChange, newChunkSize, SortedList } from './sorted-list.ts';
import type { Steps } from './steps.ts';
import { TimeSpan } from './time-span.ts';

/** A board of photos or of photographers, as far as keeping it current goes. */
export interface LiveBoard {
  readonly span: TimeSpan;
  /** How many photos it counts. */
  readonly photos: number;
  readonly bytes: number;
  /** Call before a photo's row changes, if it has the board's tag. */
  leave(row: Row): void;
  /** Call after a photo's row has changed, if it has the board's tag. */
  enter(row: Row): void;
}

/** What votes did to a photo that is not hidden. */
export interface Move {
  readonly row: Row;
  readonly addedMs: number;
  readonly oldRating: Rating | null;
  readonly oldVotes: number;
  readonly rating: Rating | null;
  readonly votes: number;
}

const insertsPerStep = 256;

/**
 * The photos that pass a filter, in an order: by value, then oldest first, then by id. The order `latest` has no
 * value, and runs the other way. A board reads no photo's tags, since it hears only of the photos that have its own.
 */
export class Board implements LiveBoard, Ranking {
  readonly span: TimeSpan;
  readonly value: (row: Row) => number;
  readonly #valueOf: ValueOf;
  readonly #table: PhotoTable;
  /** Without a tag, every photo that it admits is on it. */
  readonly #isOfAllPhotos: boolean;
  readonly #minVotes: number;
  readonly #direction: 1 | -1;
  readonly #rows: SortedList;
  /** Until it is built: the rows that have changed since it was made, and whether each has the tag. */
  #changed: Map<Row, boolean> | undefined = new Map();
  /** Whether it has all the rows that are not in `#changed`. From then on no more are put off, so even a slow build ends. */
  #isFilled = false;

  constructor(table: PhotoTable, spec: BoardSpec) {
    const isLatest = spec.order === 'latest';
    const valueFrom = orders[spec.order](spec);
    // The order `latest` needs no look into the table.
    const value = (row: Row): number =>
      isLatest ? 0 : valueFrom(table.rating(row), table.votes(row), table.addedMs(row));
    const direction = isLatest ? -1 : 1;
    this.span = new TimeSpan(spec);
    this.value = value;
    this.#valueOf = valueFrom;
    this.#table = table;
    this.#isOfAllPhotos = spec.tag === undefined;
    this.#minVotes = spec.minVotes;
    this.#direction = direction;
    this.#rows = new SortedList({
      value,
      winsTie: (a, b) => direction * (table.addedMs(a) - table.addedMs(b) || table.id(a) - table.id(b)) < 0,
      tieKey: (row) => direction * table.addedMs(row),
      prefetch: isLatest ? undefined : (rows) => table.prefetch(rows),
    });
  }

  get total(): number {
    return this.#rows.size;
  }

  get photos(): number {
    return this.#rows.size;
  }

  get bytes(): number {
    return this.#rows.bytes;
  }

  /**
   * Fills it with those of these rows that pass its filter. They are all the photos with its tag and in its span: in id order
   * for `latest`, and otherwise oldest first. A row that changes meanwhile would be sorted by a stale value, so it is left
   * out, and inserted at the end.
   */
  *build(rows: Uint32Array): Steps {
    const changed = this.#changed as Map<Row, boolean>;
    const isLatest = this.#direction < 0;
    const { items, keys } = yield* radixSort(rows, (row) => {
      if (!this.admits(row)) return null;
      return isLatest ? this.#table.addedMs(row) : -this.value(row);
    });
    if (isLatest) items.reverse();

    for (let start = 0; start < items.length; start += newChunkSize) {
      const chunk = items.subarray(start, start + newChunkSize);
      const values = keys.subarray(start, start + newChunkSize).map((key) => (isLatest ? 0 : -key));
      const isUnchanged = (_: number, at: number): boolean => !changed.has(chunk[at] as Row);
      if (changed.size === 0) this.#rows.append(chunk, values);
      else this.#rows.append(chunk.filter(isUnchanged), values.filter(isUnchanged));
      yield;
    }

    this.#isFilled = true;
    let inserts = 0;
    for (const [row, hasTag] of changed) {
      changed.delete(row);
      if (hasTag && this.admits(row)) this.#rows.insert(row);
      if (++inserts % insertsPerStep === 0) yield;
    }
    this.#changed = undefined;
  }

  leave(row: Row): void {
    if (this.admits(row)) this.#rows.remove(row);
    if (this.#isPutOff(row)) this.#changed?.set(row, false);
  }

  enter(row: Row): void {
    if (this.#isPutOff(row)) this.#changed?.set(row, true);
    else if (this.admits(row)) this.#rows.insert(row);
  }

  /** A `leave` and an `enter` for each of these moves, which the table has already. It must be built. */
  move(moves: readonly Move[]): void {
    const changes: ListChange[] = [];
    for (const { row: item, addedMs, oldRating, oldVotes, rating, votes } of moves) {
      const key = this.#direction * addedMs;
      if (this.#passes(oldVotes, addedMs))
        changes.push({ item, value: this.#valueOf(oldRating, oldVotes, addedMs), key, sign: -1 });
      if (this.#passes(votes, addedMs))
        changes.push({ item, value: this.#valueOf(rating, votes, addedMs), key, sign: 1 });
    }
    this.#rows.change(changes, this.#isOfAllPhotos);
  }

  /** Whether a photo passes the filter, leaving the tag aside. */
  admits(row: Row): boolean {
    const table = this.#table;
    return !table.isHidden(row) && this.#passes(table.votes(row), table.addedMs(row));
  }

  above(value: number): number {
    return this.#rows.count(value, false);
  }

  atLeast(value: number): number {
    return this.#rows.count(value, true);
  }

  has(row: Row): boolean {
    return this.admits(row) && this.#rows.has(row);
  }

  /** A photo's tie, if it is on the board. */
  tieOf(row: Row): Tie | undefined {
    return this.admits(row) ? this.#rows.tieOf(row, this.value(row), this.#isOfAllPhotos) : undefined;
  }

  /** A photo's position, counted from 0, or -1 if it is not on the board. */
  positionOf(row: Row): number {
    return this.admits(row) ? this.#rows.positionOf(row) : -1;
  }

  /** The position of the first photo that follows a key. */
  positionAfter([first, second, third]: SortKey): number {
    const table = this.#table;
    const direction = this.#direction;
    return this.#rows.count(
      -first,
      (row) => (direction * table.addedMs(row) - second || direction * table.id(row) - third) <= 0,
    );
  }

  /** On a board in the order `latest`: how many photos were added at or after a time. */
  countSince(ms: number): number {
    return this.#rows.count(0, (row) => this.#table.addedMs(row) >= ms);
  }

  keyOf(row: Row): SortKey {
    const direction = this.#direction;
    return [-this.value(row), direction * this.#table.addedMs(row), direction * this.#table.id(row)];
  }

  slice(start: number, end: number): Uint32Array {
    return this.#rows.slice(start, end);
  }

  #isPutOff(row: Row): boolean {
    return !this.#isFilled || this.#changed?.has(row) === true;
  }

  #passes(votes: number, addedMs: number): boolean {
    return votes >= this.#minVotes && this.span.holds(addedMs);
  }
}
