import { type Query, tagsOf } from '../../../core/query.ts';
import type { PhotoTable } from '../structures/photo-table.ts';
import type { Row } from '../structures/row-index.ts';
import { SortedList } from '../structures/sorted-list.ts';
import { UserSums } from '../structures/user-sums.ts';
import { Filter } from './filter.ts';
import { photoOrdering, userOrdering } from './orderings.ts';
import type { TagSet } from './tag-set.ts';

/** Costs are counted in rows scanned. This is that of putting an item into a sorted list, or taking it out. */
const moveCost = 150;

/** What the engine spends on a board, beside its items. */
const overheadBytes = 2000;

/** A query's whole answer, kept in order as the photos change. It is a cache: a scan gives the same answers. */
export class Board {
  readonly query: Query;
  readonly filter: Filter;
  readonly sets: readonly TagSet[];
  /** Rows, or else items of `sums`. */
  readonly items: SortedList;
  /** For a board of photographers. */
  readonly sums: UserSums | undefined;
  readonly followsVotes: boolean;
  /** It has the rows below this one, and leaves the others to its build. */
  reached: Row = 0;
  isBuilt = false;
  /** What its reads have saved, less what following the changes has cost. It is dropped when that runs out. */
  credit = 0;
  /** How many rows a read would scan without it. */
  size = 0;
  /** How long ago it was last read. */
  idleSeconds = 0;
  readonly #table: PhotoTable;

  constructor(table: PhotoTable, tags: ReadonlyMap<string, TagSet>, query: Query) {
    this.query = query;
    this.filter = new Filter(table, tags, query);
    this.sets = tagsOf(query).map((tag) => tags.get(tag) as TagSet);
    this.sums = query.of === 'users' ? new UserSums(table) : undefined;
    this.items = new SortedList(
      this.sums ? userOrdering(table, this.sums, query) : photoOrdering(table, query),
    );
    this.followsVotes = query.minVotes > 0 || (query.order !== 'latest' && query.order !== 'random');
    this.#table = table;
  }

  get bytes(): number {
    return overheadBytes + this.items.bytes + (this.sums?.bytes ?? 0);
  }

  /** Call before a row or its tags change. */
  leave(row: Row): void {
    if (row < this.reached && this.filter.has(row)) this.#change(row, -1);
  }

  /** Call after that. */
  enter(row: Row): void {
    this.credit -= 1 + this.sets.length;
    if (row < this.reached && this.filter.has(row)) this.#change(row, 1);
  }

  /** For its build: takes in those of the first `count` rows that it should have. They follow the rows that it has reached. */
  extend(rows: Uint32Array, count: number): void {
    if (count > 0) this.reached = (rows[count - 1] as Row) + 1;
    for (let at = 0, kept = this.filter.narrow(rows, count); at < kept; at++)
      this.#change(rows[at] as Row, 1);
  }

  #change(row: Row, sign: 1 | -1): void {
    const { items, sums, query } = this;
    this.credit -= moveCost;
    if (!sums) {
      if (sign > 0) items.insert(row);
      else items.remove(row);
      return;
    }
    const before = sums.itemOf(this.#table.user(row));
    if (sums.isRanked(before, query.minVotes)) items.remove(before);
    const after = sums.add(row, sign);
    if (sums.isRanked(after, query.minVotes)) items.insert(after);
  }
}
