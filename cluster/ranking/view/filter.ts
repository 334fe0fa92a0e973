import { photoOf } from '../../../core/entry.ts';
import { isOfEntries, type Query } from '../../../core/query.ts';
import { kinds, type PhotoTable } from '../structures/photo-table.ts';
import type { Row } from '../structures/row-index.ts';
import type { RowSet } from '../structures/row-set.ts';
import { UserSet } from '../structures/user-set.ts';
import type { TagSet } from './tag-set.ts';

/** Moves some of the first `count` items to the front, and returns how many. */
export type Sift = (items: Uint32Array, count: number) => number;

const one = new Uint32Array(1);

/** The test that a query puts a row to. The sets of its tags must be loaded. */
export class Filter {
  /** A row must be in all of these. The first one's rows are entries, if the query's are. */
  readonly all: readonly RowSet[];
  /** A scan may put the union of these, or of `none`, in their place. */
  any: readonly RowSet[] | undefined;
  none: readonly RowSet[];
  /** Rows that one reader has no use for, though the query has them. A page leaves them out. */
  except: RowSet | undefined;
  readonly users: UserSet | undefined;
  readonly notUsers: UserSet | undefined;
  readonly isOfEntries: boolean;
  /** With an age, this is where it began when the filter was made. A board moves it on. */
  sinceMs: number;
  readonly untilMs: number;
  readonly hasSpan: boolean;
  readonly #table: PhotoTable;
  readonly #kinds: number;
  readonly #minVotes: number;

  constructor(table: PhotoTable, tags: ReadonlyMap<string, TagSet>, query: Query) {
    const setsOf = (names: Iterable<string>): RowSet[] =>
      [...names].map((tag) => (tags.get(tag) as TagSet).rows);
    this.all = setsOf(query.tags);
    this.any = query.anyTags && setsOf(query.anyTags);
    this.none = setsOf(query.notTags);
    this.users = query.users && new UserSet(table, query.users);
    this.notUsers = query.notUsers.size > 0 ? new UserSet(table, query.notUsers) : undefined;
    this.isOfEntries = isOfEntries(query);
    this.sinceMs = query.ageMs === undefined ? (query.sinceMs ?? -Infinity) : Date.now() - query.ageMs;
    this.untilMs = query.untilMs ?? Infinity;
    this.hasSpan = this.sinceMs > -Infinity || this.untilMs < Infinity;
    this.#table = table;
    this.#kinds = this.isOfEntries ? kinds.entry : kinds.photo | (query.withHidden ? kinds.hiddenPhoto : 0);
    // For photographers, `minVotes` applies to their totals.
    this.#minVotes = query.of === 'users' ? 1 : query.minVotes;
  }

  /** How many sets it may look into for one row. */
  get setCount(): number {
    return this.all.length + (this.any?.length ?? 0) + this.none.length;
  }

  has(row: Row): boolean {
    one[0] = row;
    return this.narrow(one, 1) === 1;
  }

  /**
   * Moves those of the first `count` rows that pass to the front, and returns how many they are. Each condition has a short loop of its
   * own, which is several times faster than one loop over all of them. The rows may be known to be in some set.
   */
  narrow(rows: Uint32Array, count: number, knownToBeIn?: unknown, sift?: Sift): number {
    const { all, any, none, users, notUsers } = this;
    const table = this.#table;
    let left = count;
    const own = this.isOfEntries ? 1 : all.length;
    for (let at = 0; at < own; at++)
      if (all[at] !== knownToBeIn) left = (all[at] as RowSet).narrow(rows, left, true);
    if (this.except) left = this.except.narrow(rows, left, false);
    if (this.hasSpan) left = table.narrowByTime(rows, left, this.sinceMs, this.untilMs);
    // The conditions below seldom drop many.
    if (sift) left = sift(rows, left);
    if (users) left = users.narrow(rows, left, true);
    left = table.narrow(rows, left, this.#kinds, this.#minVotes);
    if (notUsers) left = notUsers.narrow(rows, left, false);
    // An entry has no tag but its contest's, so its photo answers for the others.
    if (this.isOfEntries) return this.setCount > 1 ? this.#narrowEntries(rows, left) : left;
    if (any && !any.includes(knownToBeIn as RowSet)) left = narrowToAny(rows, left, any);
    for (let at = 0; at < none.length; at++) left = (none[at] as RowSet).narrow(rows, left, false);
    return left;
  }

  #narrowEntries(rows: Uint32Array, count: number): number {
    return narrow(rows, count, (row) => this.#photoHasTags(row));
  }

  #photoHasTags(entry: Row): boolean {
    const row = this.#table.rowOf(photoOf(this.#table.id(entry)));
    const has = (set: RowSet): boolean => set.has(row);
    return this.all.slice(1).every(has) && (this.any?.some(has) ?? true) && !this.none.some(has);
  }
}

function narrowToAny(rows: Uint32Array, count: number, sets: readonly RowSet[]): number {
  if (sets.length === 1) return (sets[0] as RowSet).narrow(rows, count, true);
  return narrow(rows, count, (row) => sets.some((set) => set.has(row)));
}

function narrow(rows: Uint32Array, count: number, passes: (row: Row) => boolean): number {
  let kept = 0;
  for (let at = 0; at < count; at++) if (passes(rows[at] as Row)) rows[kept++] = rows[at] as Row;
  return kept;
}
