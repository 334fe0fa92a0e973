import { LRUCache } from 'lru-cache';
import { isGlobal, isOfEntries, makeQuery, type Query, tagsOf } from '../../../core/query.ts';
import { defaultScale, parseScale } from '../../../core/scale.ts';
import type { Ranking } from '../../../core/standing.ts';
import type { SortedList } from '../structures/sorted-list.ts';
import { Board } from '../view/board.ts';
import type { Filter } from '../view/filter.ts';
import type { Loader } from '../view/loader.ts';
import type { ViewState } from '../view/view-state.ts';
import { fill } from './rows.ts';
import type { Steps, Turns } from './turns.ts';

const rules = { scale: parseScale(defaultScale), halfLifeHours: 1, seed: '' };
export const globalRanking: Query = makeQuery({ order: 'rating', rules });
const globalLatest = makeQuery({ order: 'latest', rules });

/** Since the process started: the reads of a board, the scans that were needed without one, and the boards built. */
export type QueryCounts = Record<'hits' | 'scans' | 'builds', number>;

/** Every change to a photo is tested against each of a board's tags. */
const maxTags = 32;
/** Rolling a board past more photos than this would hold up other requests, so it is dropped instead. */
const maxExpiring = 10_000;
/** What building costs for each row, in rows scanned. */
const buildCost = 20;
/** A build and a scan each cost as much as if they had this many more rows. */
const [buildOverhead, scanOverhead] = [100, 1000];
const rowsPerStep = 256;
const block = new Uint32Array(rowsPerStep);
/** A build takes its first rows, one in this many, for a sample of the rest. They were loaded by their users' hashes. */
const sampleFactor = 24;
/** All builds share one asker's turns. */
const builder = 'boards';

/**
 * Decides which queries have boards. A board is built once its query's scans have cost as much as building it would, and
 * dropped once following the votes has cost that much more than its reads have saved.
 */
export class BoardCache {
  readonly counts: QueryCounts;
  /** What a board must have cost in scans, for each row that it is built from. At 0 every query gets one. */
  costPerRow: number = buildCost;
  readonly #state: ViewState;
  readonly #loader: Loader;
  readonly #turns: Turns;
  /** What the queries without a board have cost. */
  readonly #costs = new LRUCache<string, number>({
    maxSize: 4 * 1024 * 1024,
    sizeCalculation: (_cost, key) => 200 + 2 * key.length,
  });

  constructor(state: ViewState, loader: Loader, turns: Turns, counts: QueryCounts) {
    this.counts = counts;
    this.#state = state;
    this.#loader = loader;
    this.#turns = turns;
  }

  /** All photos, newest first, if that board can be read. */
  get latest(): SortedList | undefined {
    return this.#readable(globalLatest)?.items;
  }

  /** A query's board, if it can be read. It follows the changes, so use it before the next step. */
  read(query: Query): Board | undefined {
    const board = this.#readable(query);
    if (!board || !this.roll(board)) return undefined;
    board.credit += scanOverhead + board.size;
    board.idleSeconds = 0;
    this.counts.hits++;
    return board;
  }

  /** The same for counting. The counters hold the global ranking. */
  rankingOf(query: Query): Ranking | undefined {
    return isGlobal(query) && !this.#state.isRewound ? this.#state.counters : this.read(query)?.items;
  }

  /** Notes what a query has cost without its board, which would be built from `size` rows. */
  charge(query: Query, cost: number, size: number): void {
    if (!this.#mayKeep(query) || this.#state.boards.get(query.key)) return;
    const total = cost + (this.#costs.get(query.key) ?? 0);
    if (total < this.#buildCost(query, size)) return void this.#costs.set(query.key, total);
    this.#costs.delete(query.key);
    // A build fails only with its state.
    this.#build(query, size).catch(() => {});
  }

  /** Builds the two boards that are always kept. The photos must be loaded. */
  async buildGlobal(): Promise<void> {
    for (const query of [globalLatest, globalRanking]) {
      if (!this.#state.boards.get(query.key)) await this.#build(query, 0);
    }
  }

  /** Drops a board that no longer pays, and rolls any other on. */
  review(board: Board): void {
    if (!board.isBuilt || isPermanent(board) || !this.roll(board)) return;
    board.credit = Math.min(board.credit, buildCost * (buildOverhead + board.size));
    if (board.credit < 0) this.#state.boards.drop(board);
  }

  /** Takes the photos that have grown too old off a board. Returns false if it dropped the board instead. */
  roll(board: Board): boolean {
    const { query, filter } = board;
    const sinceMs = query.ageMs === undefined ? -Infinity : Date.now() - query.ageMs;
    if (sinceMs <= filter.sinceMs) return true;
    const latest = this.latest as SortedList;
    const [start, end] = positionsOfSpan(latest, { sinceMs: filter.sinceMs, untilMs: sinceMs });
    if (end - start > maxExpiring) {
      this.#state.boards.drop(board);
      return false;
    }
    if (end > start) for (const row of latest.between(start, end)) board.leave(row);
    filter.sinceMs = sinceMs;
    return true;
  }

  #readable({ key }: Query): Board | undefined {
    const board = this.#state.isRewound ? undefined : this.#state.boards.get(key);
    return board?.isBuilt ? board : undefined;
  }

  /** A board holds no user's name, and hears only of its own rows: not of an entry's photo, or its growing old. */
  #mayKeep(query: Query): boolean {
    const tags = tagsOf(query);
    if (query.users || query.notUsers.size > 0 || tags.length > maxTags) return false;
    if (tags.some((tag) => !this.#state.tags.get(tag)?.isLoaded)) return false;
    if (isOfEntries(query)) return tags.length === 1 && query.ageMs === undefined;
    if (query.ageMs !== undefined) return this.latest !== undefined;
    return query.tags.length > 0 || this.#loader.hasLoadedAll;
  }

  #buildCost({ tags }: Query, size: number): number {
    // Whatever its size, a board with no tag is picked from all the rows.
    return (
      this.costPerRow *
      (buildOverhead + size + (tags.length === 0 ? this.#state.table.rowCount / buildCost : 0))
    );
  }

  #build(query: Query, size: number): Promise<void> {
    const { table, tags, boards } = this.#state;
    const board = new Board(table, tags, query);
    board.size = size;
    boards.add(board);
    return this.#turns.run(builder, this.#fill(board), Infinity, false);
  }

  /** Adds the rows in order. The board follows the changes to those that it has reached, so this needs no snapshot. */
  *#fill(board: Board): Steps {
    const { table, boards } = this.#state;
    const [members] = board.filter.all.toSorted((a, b) => a.size - b.size);
    const isWanted = (): boolean => boards.get(board.query.key) === board;
    function* extend(most: number): Steps {
      for (let left = most; left > 0; left -= rowsPerStep) {
        yield 0;
        const room = block.subarray(0, left);
        const count = isWanted() ? fill(room, members ?? table.rowCount, board.reached) : 0;
        board.extend(room, count);
        if (count < room.length) return;
      }
    }
    yield* extend(Math.floor((members?.size ?? table.rowCount) / sampleFactor));
    yield* board.items.makeRoom(sampleFactor);
    yield* extend(Infinity);
    if (!isWanted()) return;
    board.reached = Infinity;
    board.isBuilt = true;
    board.credit = Infinity;
    this.counts.builds++;
  }
}

export function isPermanent({ query: { key } }: Board): boolean {
  return key === globalRanking.key || key === globalLatest.key;
}

/** On a board in the order `latest`: the positions of the photos in a span of time. */
export function positionsOfSpan(
  latest: SortedList,
  { sinceMs, untilMs }: Pick<Filter, 'sinceMs' | 'untilMs'>,
): [start: number, end: number] {
  const countSince = (ms: number): number => latest.count(0, (row) => -latest.ordering.tieKey(row) >= ms);
  return [
    untilMs === Infinity ? 0 : countSince(untilMs),
    sinceMs === -Infinity ? latest.total : countSince(sinceMs),
  ];
}
