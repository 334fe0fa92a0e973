import { makeQuery, noNames, type Query, usualVotes } from '../../../core/query.ts';
import type { SortKey } from '../../../core/sort-key.ts';
import type { Ranking } from '../../../core/standing.ts';
import type { Row } from '../structures/row-index.ts';
import type { RowSet } from '../structures/row-set.ts';
import type { Board } from '../view/board.ts';
import { Filter } from '../view/filter.ts';
import { type KeyedOrdering, photoOrdering } from '../view/orderings.ts';
import type { ViewState } from '../view/view-state.ts';
import { type BoardCache, positionsOfSpan } from './board-cache.ts';
import { type Listing, positionsBeyond, type Stretch, takeFromList } from './listing.ts';
import { type Rows, scanRows, union, unionCost } from './rows.ts';
import { type Scan, Tally, takeBest } from './scan.ts';
import { ScanListing } from './scan-listing.ts';
import type { Steps } from './turns.ts';

/** What planning costs, in rows scanned. */
const planCost = 1000;
/** A board's rows lie all over the table, so each costs as much as this many that come in order. */
const scatteredCost = 2;
/** That of one which a tag's set turns down. */
const bitCost = 0.5;
/** That of one in a small set, whose rows share no lines of the CPU's cache. */
const sparseCost = 12;
/** A board cannot be read across a pause. These bound what is read of one at once: to walk it, and to copy a span of it. */
const maxWalkCost = 50_000;
const maxCopiedRows = 250_000;
const walkBlock = new Uint32Array(1024);

/**
 * The photos of a query, by the cheapest way there is:
 *
 * - its own board, if that is kept;
 * - the board of a wider query, which is walked for a page, or less the excluded photos for a count;
 * - a scan of the smallest set that holds them all.
 */
export class PhotoListing implements Listing {
  readonly query: Query;
  readonly filter: Filter;
  readonly ordering: KeyedOrdering<SortKey>;
  readonly #state: ViewState;
  readonly #cache: BoardCache;
  #knownSource: Source | undefined;
  #knownScan: ScanListing | undefined;
  #knownWider: [query: Query, size: number][] | undefined;

  constructor(state: ViewState, cache: BoardCache, query: Query) {
    this.query = query;
    this.filter = new Filter(state.table, state.tags, query);
    this.ordering = photoOrdering(state.table, query);
    this.#state = state;
    this.#cache = cache;
  }

  *take(stretch: Stretch): Steps<number[]> {
    const own = this.filter.except ? undefined : this.#cache.read(this.query);
    if (own) return takeFromList(own.items, stretch);
    const near = (yield* this.#walk(stretch)) ?? (yield* this.#takeNewest(stretch));
    return near ?? (yield* (yield* this.#scanned()).take(stretch));
  }

  *count(values: readonly number[], withTotal: boolean): Steps<Ranking> {
    const own = this.#cache.rankingOf(this.query);
    if (own) return own;
    yield planCost;
    const above = withTotal ? undefined : this.#rowsAtLeast(Math.min(...values));
    if (above) return yield* new Tally(values).add(scanRows(above, this.filter), this.ordering, 1);
    return (yield* this.#subtract(values)) ?? (yield* (yield* this.#scanned()).count(values));
  }

  /** Its rows, from the smallest set that holds them. */
  *scan(): Steps<Scan> {
    const { filter } = this;
    const { rowCount } = this.#state.table;
    const [size, rowsOf] = this.#smallestSource();
    yield size;
    // The pause may have put a board out of reach.
    let rows = rowsOf() ?? filter.all[0] ?? rowCount;
    const isWorthJoining = (sets: readonly RowSet[]): boolean =>
      ((sets.length - 8) * size) / 4 > unionCost(sets, rowCount);
    if (isWorthJoining(filter.none)) filter.none = [yield* union(filter.none, rowCount)];
    if (filter.any && (rows === filter.any || isWorthJoining(filter.any))) {
      const any = filter.any.length === 1 ? filter.any : [yield* union(filter.any, rowCount)];
      [rows, filter.any] = [rows === filter.any ? (any[0] as RowSet) : rows, any];
    }
    this.#cache.counts.scans++;
    this.#charge(this.#scanCost());
    return scanRows(rows as Rows, filter);
  }

  *#scanned(): Steps<ScanListing> {
    this.#knownScan ??= new ScanListing(yield* this.scan(), this.#smallestSource()[0], this.ordering);
    return this.#knownScan;
  }

  /** How many rows the smallest source has, and how to get them. An array of sets stands for their union. */
  #smallestSource(): Source {
    if (this.#knownSource) return this.#knownSource;
    const { all, any, none, users, isOfEntries } = this.filter;
    const { table } = this.#state;
    const sources: Source[] = (isOfEntries ? all.slice(0, 1) : all).map((set) => [set.size, () => set]);
    // As when a viewer opens the page of a tag that they have blocked.
    if (all.some((set) => none.includes(set))) sources.push([0, () => 0]);
    if (!isOfEntries) {
      sources.push([table.rowCount, () => table.rowCount]);
      if (any) sources.push([sizeOf(any), () => this.filter.any]);
      if (users) sources.push([users.photos, () => table.rowsOf(users.members)]);
      const span = this.#spanSize();
      if (span <= maxCopiedRows) sources.push([scatteredCost * span, () => this.#spanRows()]);
    }
    this.#knownSource = sources.reduce((best, source) => (source[0] < best[0] ? source : best));
    return this.#knownSource;
  }

  #scanCost(): number {
    return Math.min(sparseCost * this.#smallestSource()[0], this.#state.table.rowCount);
  }

  #spanSize(): number {
    const latest = this.filter.hasSpan ? this.#cache.latest : undefined;
    const [start, end] = latest ? positionsOfSpan(latest, this.filter) : [0, Infinity];
    return end - start;
  }

  #spanRows(): Uint32Array | undefined {
    const { latest } = this.#cache;
    return latest?.between(...positionsOfSpan(latest, this.filter));
  }

  /**
   * The queries that many others share, narrowest first, with the rows that each would be built from. They have its order,
   * and perhaps its smallest tag and its `minVotes`.
   */
  #widerQueries(): [query: Query, size: number][] {
    const { tags, order, rules, minVotes, of, withHidden } = this.query;
    const { all, isOfEntries } = this.filter;
    if (this.#knownWider || of === 'users' || withHidden) return this.#knownWider ?? [];
    const sized = tags.map((tag, at) => ({ tags: [tag], size: (all[at] as RowSet).size }));
    const everything = { tags: [], size: this.#state.table.rowCount };
    const choices = isOfEntries
      ? sized.slice(0, 1)
      : [...sized.sort((a, b) => a.size - b.size).slice(0, 1), everything];
    const leasts = minVotes > usualVotes(order) ? [minVotes, usualVotes(order)] : [minVotes];
    this.#knownWider = choices.flatMap(({ tags, size }) =>
      leasts.map((minVotes): [Query, number] => [makeQuery({ tags, order, rules, minVotes }), size]),
    );
    return this.#knownWider;
  }

  /** A kept board in the same order that has all its photos. */
  #widerBoard(): Board | undefined {
    for (const [query] of this.#widerQueries()) {
      const board = this.#cache.read(query);
      if (board) return board;
    }
  }

  /** Counts some work towards each board that would have spared it. */
  #charge(cost: number): void {
    this.#cache.charge(this.query, planCost + cost, this.#smallestSource()[0]);
    for (const [query, size] of this.#widerQueries()) {
      if (this.#state.boards.get(query.key)) return;
      if (query.key !== this.query.key) this.#cache.charge(query, cost, size);
    }
  }

  /** Goes down a wider board and tests each row, if a page seems near. Returns undefined if it is not. */
  *#walk(stretch: Stretch): Steps<number[] | undefined> {
    const { filter, query } = this;
    const { skip, count, isBackwards } = stretch;
    yield planCost + filter.setCount;
    const wider = this.#widerBoard();
    if (!wider) return undefined;
    const board = wider.items;
    const known = wider.filter.all[0];
    const [first, last] = query.order === 'latest' ? positionsOfSpan(board, filter) : [0, board.total];
    const beyond = positionsBeyond(board, stretch);
    let [start, end] = [Math.max(first, beyond[0]), Math.min(last, beyond[1])];

    const tested = filter.all.find((set) => set !== known);
    const rowCost = (tested ? bitCost : scatteredCost) + filter.setCount / 64;
    const budget = Math.min(planCost + this.#scanCost() / 2, maxWalkCost) / rowCost;
    const share = known ? 1 : board.total / this.#state.table.rowCount;
    const expected = ((skip + count) * (last - first)) / Math.max(1, this.#expectedSize() * share);
    if (Math.min(expected, end - start) > budget) return undefined;
    const found: Row[] = [];
    let walked = 0;
    while (found.length < skip + count && start < end && walked <= budget) {
      const length = Math.min(
        end - start,
        walkBlock.length,
        Math.ceil(Math.max(expected / 2, walked / 2, count + 8)),
      );
      const rows = board.copy(isBackwards ? end - length : start, walkBlock.subarray(0, length));
      if (isBackwards) rows.reverse();
      [start, end] = isBackwards ? [start, end - length] : [start + length, end];
      for (let at = 0, kept = filter.narrow(rows, length, known); at < kept; at++)
        found.push(rows[at] as Row);
      walked += length;
    }
    this.#charge(walked * rowCost);
    return found.length >= skip + count || start >= end ? found.slice(skip, skip + count) : undefined;
  }

  /** The newest photos of many users are among those of the few who posted last. Returns undefined if a page takes in too many of them. */
  *#takeNewest(stretch: Stretch): Steps<number[] | undefined> {
    const { filter, ordering, query } = this;
    const { users, isOfEntries } = filter;
    if (!users || isOfEntries || query.order !== 'latest' || stretch.isBackwards) return undefined;
    const { table } = this.#state;
    const times = new Float64Array(users.members.map((user) => table.users.newestMs(user))).sort();
    for (let count = stretch.skip + stretch.count; count < times.length; count *= 3) {
      const afterMs = times.at(-1 - count) as number;
      const few = users.members.filter((user) => table.users.newestMs(user) > afterMs);
      const size = table.users.photosOf(few);
      if (2 * size > this.#smallestSource()[0]) break;
      yield size;
      const items = yield* takeBest(scanRows(table.rowsOf(few), filter), ordering, stretch);
      if (items.length === stretch.count && table.addedMs(items.at(-1) as Row) > afterMs) return items;
    }
  }

  /** How many photos it would have if its conditions were independent. */
  #expectedSize(): number {
    const { all, any, users } = this.filter;
    const { rowCount } = this.#state.table;
    const sizes = [...all.map(({ size }) => size), any && sizeOf(any), users?.photos, this.#spanSize()];
    return sizes.reduce<number>((size, part = rowCount) => size * Math.min(1, part / rowCount), rowCount);
  }

  /** The rows of a wider board down to a value, if they are fewer than a scan would read. */
  #rowsAtLeast(value: number): Uint32Array | undefined {
    const board = this.#widerBoard()?.items;
    const count = board?.atLeast(value) ?? Infinity;
    const [size] = this.#smallestSource();
    if (count > maxCopiedRows || scatteredCost * count > size) return undefined;
    this.#charge(scatteredCost * count);
    return board?.between(0, count);
  }

  /** Counts on the board of the query without its exclusions, less the photos that those exclude, if that is cheaper. */
  *#subtract(values: readonly number[]): Steps<Ranking | undefined> {
    const { filter, query } = this;
    const { table, tags } = this.#state;
    if (filter.isOfEntries || (filter.none.length === 0 && !filter.notUsers)) return undefined;
    const [size] = this.#smallestSource();
    const excludedSize = sizeOf(filter.none) + (filter.notUsers?.photos ?? 0);
    const cost = unionCost(filter.none, table.rowCount) + (excludedSize * size) / table.rowCount;
    if (!(cost < size)) return undefined;
    const wider = makeQuery({ ...query, notTags: noNames, notUsers: noNames });
    const base = this.#cache.rankingOf(wider);
    if (!base) return void this.#cache.charge(wider, size, size);

    const tally = new Tally(values, base);
    const widerFilter = new Filter(table, tags, wider);
    // The board may have rolled on since this query began, and its own filter will roll further.
    widerFilter.sinceMs = this.#state.boards.get(wider.key)?.filter.sinceMs ?? filter.sinceMs;
    const excluded = yield* union(filter.none, table.rowCount);
    excluded.addRows(table.rowsOf(filter.notUsers?.members ?? []));
    for (const set of filter.all) excluded.narrowTo(set);
    this.#cache.charge(query, planCost + cost, size);
    return yield* tally.add(scanRows(excluded, widerFilter), this.ordering, -1);
  }
}

type Source = readonly [size: number, rows: () => Rows | readonly RowSet[] | undefined];

function sizeOf(sets: readonly RowSet[]): number {
  return sets.reduce((sum, { size }) => sum + size, 0);
}
