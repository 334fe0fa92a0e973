import type { BoardSpec } from '../../core/board-spec.ts';
import type { Rating } from '../../core/rating.ts';
import type { Tie } from '../../core/standing.ts';
import type { LiveBoard } from './board.ts';
import type { Owners } from './owners.ts';
import type { PhotoTable } from './photo-table.ts';
import { radixSort } from './radix-sort.ts';
import type { Row } from './row-index.ts';
import { SortedList } from './sorted-list.ts';
import { inSpans, type Steps } from './steps.ts';
import { TimeSpan } from './time-span.ts';

/** The sums over one user's ranked photos. */
export interface Photographer {
  readonly user: string;
  /** What stands for them in the sorted list. */
  readonly item: number;
  photos: number;
  votes: number;
  /** The sum of rating × votes may pass 2⁵³, so it is kept as two digits to the base `weightBase`. */
  highWeight: number;
  lowWeight: number;
  rating: Rating | null;
  /** What the board sorts by. It is null while they are not on it. */
  value: number | null;
  /** Whether their sums have changed since `rating` and `value` were worked out. */
  isStale: boolean;
}

/** How far a build has come: the last row that it has counted, and the rows that have changed meanwhile, which it skips. */
interface Progress {
  reached: Row;
  readonly changed: Set<Row>;
}

const weightBase = 2 ** 24;
const usersPerStep = 256;
const bytesPerUser = 160;

/** The photographers, by the photos that a tag and a span choose. Those with equal values are in the order of their names. */
export class UserBoard implements LiveBoard {
  readonly span: TimeSpan;
  readonly #table: PhotoTable;
  readonly #owners: Owners;
  readonly #spec: BoardSpec;
  readonly #users: Photographer[] = [];
  readonly #byName = new Map<string, Photographer>();
  readonly #sorted = new SortedList({
    value: (item) => this.#at(item).value as number,
    winsTie: (item, other) => this.#at(item).user < this.#at(other).user,
    tieKey: () => 0,
  });
  /** Those who were taken off the board because their sums changed. A vote is a leave and an enter, and moves them once. */
  readonly #stale: Photographer[] = [];
  #progress: Progress | undefined = { reached: -1, changed: new Set() };
  #photos = 0;

  constructor(table: PhotoTable, owners: Owners, spec: BoardSpec) {
    this.span = new TimeSpan(spec);
    this.#table = table;
    this.#owners = owners;
    this.#spec = spec;
  }

  get photos(): number {
    return this.#photos;
  }

  get bytes(): number {
    return this.#users.length * bytesPerUser;
  }

  get total(): number {
    return this.#placeStale().size;
  }

  /** Counts these rows, which are all the photos with its tag and in its span. In row order, a user's photos come close together. */
  *build(members: Uint32Array): Steps {
    const progress = this.#progress as Progress;
    const { items: rows } = yield* radixSort(members, (row) => row);
    yield* inSpans(rows.length, (start, end) => {
      for (const row of rows.subarray(start, end)) if (!progress.changed.has(row)) this.#add(row, 1);
      progress.reached = rows[end - 1] as Row;
    });
    while (this.#stale.length > usersPerStep) {
      this.#placeStale(usersPerStep);
      yield;
    }
    this.#progress = undefined;
  }

  leave(row: Row): void {
    const progress = this.#progress;
    // During a build, a vote places one user for the one that it takes off, so that even a slow build ends.
    this.#placeStale(progress ? 1 : Infinity);
    if (!progress || row <= progress.reached || progress.changed.has(row)) this.#add(row, -1);
    progress?.changed.add(row);
  }

  enter(row: Row): void {
    this.#add(row, 1);
    this.#progress?.changed.add(row);
  }

  /** A user's sums, whether or not those put them on the board. */
  find(user: string): Readonly<Photographer> | undefined {
    this.#placeStale();
    return this.#byName.get(user);
  }

  /** The tie of a user whom `find` or `slice` has just given, if they are on the board. */
  tieOf({ item, value }: Readonly<Photographer>): Tie | undefined {
    return value === null ? undefined : this.#sorted.tieOf(item, value, true);
  }

  /** The position of the first user who follows one with this value and name. */
  positionAfter(value: number, user: string): number {
    return this.#placeStale().count(value, (item) => this.#at(item).user <= user);
  }

  slice(start: number, end: number): Readonly<Photographer>[] {
    return Array.from(this.#placeStale().slice(start, end), (item) => this.#at(item));
  }

  #at(item: number): Photographer {
    return this.#users[item] as Photographer;
  }

  #add(row: Row, sign: 1 | -1): void {
    const rating = this.#table.countedRating(row);
    if (rating === null || !this.span.holds(this.#table.addedMs(row))) return;
    const user = this.#owners.of(row);
    if (user === undefined) return;
    const sums = this.#byName.get(user) ?? this.#addUser(user);
    if (sums.value !== null) this.#sorted.remove(sums.item);
    if (!sums.isStale) this.#stale.push(sums);
    const votes = this.#table.votes(row);
    const high = Math.floor((rating * votes) / weightBase);
    sums.isStale = true;
    sums.value = null;
    sums.photos += sign;
    sums.votes += sign * votes;
    sums.highWeight += sign * high;
    sums.lowWeight += sign * (rating * votes - high * weightBase);
    this.#photos += sign;
  }

  #addUser(user: string): Photographer {
    const sums = {
      user,
      item: this.#users.length,
      photos: 0,
      votes: 0,
      highWeight: 0,
      lowWeight: 0,
      rating: null,
      value: null,
      isStale: false,
    };
    this.#users.push(sums);
    this.#byName.set(user, sums);
    return sums;
  }

  #placeStale(atMost = Infinity): SortedList {
    for (let count = 0; count < atMost && this.#stale.length > 0; count++)
      this.#place(this.#stale.pop() as Photographer);
    return this.#sorted;
  }

  #place(sums: Photographer): void {
    const votes = BigInt(sums.votes);
    const weight = BigInt(sums.highWeight) * BigInt(weightBase) + BigInt(sums.lowWeight);
    sums.isStale = false;
    sums.rating = votes > 0n ? Number((2n * weight + votes) / (2n * votes)) : null;
    if (sums.rating === null || sums.votes < this.#spec.minVotes) return;
    sums.value = this.#spec.order === 'votes' ? sums.votes : sums.rating;
    this.#sorted.insert(sums.item);
  }
}
