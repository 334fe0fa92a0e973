import { boardCursors, type CursorScope } from '../../../core/cursor.ts';
import { orders } from '../../../core/orders.ts';
import type { PhotoId } from '../../../core/photo-id.ts';
import { noSuchPhoto } from '../../../core/problem.ts';
import { type Query, rankingOf } from '../../../core/query.ts';
import type { Rating } from '../../../core/rating.ts';
import type { SortKey } from '../../../core/sort-key.ts';
import type { Row } from '../structures/row-index.ts';
import type { ViewState } from '../view/view-state.ts';
import type { View } from '../view.ts';
import type { Evaluator } from './evaluator.ts';
import type { PhotoListing } from './photo-listing.ts';
import { exists } from './standings.ts';
import { type PageBounds, pageOf, type Run, ranksOfRun, windowAround } from './stretches.ts';
import type { Steps } from './turns.ts';

/** Picks some of a query's photos, as they stand. It may be called again when they have changed. */
export type Selection = (listing: PhotoListing, evaluator: Evaluator) => Steps<Selected>;

export interface Selected {
  readonly rows: readonly Row[];
  /** Given if they are consecutive, which makes their ranks cheaper. */
  readonly run?: Run;
  readonly next: string | null;
}

/** A list's rows, which stand for its photos only until the state changes. */
export interface Ranked extends Selected {
  readonly ranks: readonly (number | null)[];
}

/** A photo of a list, as it was at the list's moment. */
export interface Picked {
  readonly id: PhotoId;
  readonly addedMs: number;
  readonly rating: Rating | null;
  readonly votes: number;
  readonly points: number;
  readonly rank: number | null;
}

export interface PageParameters {
  readonly limit: number;
  readonly cursor?: string;
  readonly offset?: number;
  readonly order?: 'asc' | 'desc';
  readonly lowest?: Rating;
  readonly highest?: Rating;
}

/** Picks a list's photos and ranks them, all at one moment. `finish` is called at that moment too. */
export function pick<Result>(
  view: View,
  asker: string,
  query: Query,
  select: Selection,
  finish: (ranked: Ranked, state: ViewState) => Result,
): Result | Promise<Result> {
  const rankedBy = rankingOf(query);
  return view.evaluate(asker, rankedBy === query ? [query] : [query, rankedBy], (evaluator) =>
    selectAndRank(evaluator, query, rankedBy, select, finish),
  );
}

function* selectAndRank<Result>(
  evaluator: Evaluator,
  query: Query,
  rankedBy: Query,
  select: Selection,
  finish: (ranked: Ranked, state: ViewState) => Result,
): Steps<Result> {
  const listing = evaluator.photos(query);
  const ranked = rankedBy === query ? listing : evaluator.photos(rankedBy);
  const { rows, run, next } = yield* select(listing, evaluator);
  const ranks = yield* run && orders[query.order].isRanking
    ? ranksOfRun(listing, run)
    : ranksOfRows(ranked, rows);
  return finish({ rows, ranks, next }, evaluator.state);
}

export function photosOf({ rows, ranks }: Ranked, { table }: ViewState): Picked[] {
  return rows.map((row, at) => ({
    id: table.id(row),
    addedMs: table.addedMs(row),
    rating: table.rating(row),
    votes: table.votes(row),
    points: table.points(row),
    rank: ranks[at] ?? null,
  }));
}

/** A page, after a cursor or at an offset. In the order of ratings, it may keep within two of them. */
export function selectPage(query: Query, parameters: PageParameters): Selection {
  const { limit, offset, lowest, highest } = parameters;
  const scope = scopeOf(query, parameters);
  const after = boardCursors.parse(scope, parameters.cursor);
  const bounds = { limit, offset, lowest, highest, after, isBackwards: parameters.order === 'asc' };
  return (listing) => pageWithCursor(listing, bounds, scope);
}

function* pageWithCursor(
  listing: PhotoListing,
  bounds: PageBounds<SortKey>,
  scope: CursorScope,
): Steps<Selected> {
  const run = yield* pageOf(listing, bounds);
  const next = run.hasMore
    ? boardCursors.write(scope, listing.ordering.keyOf(run.items.at(-1) as Row))
    : null;
  return { rows: run.items, run, next };
}

/** A window with a photo in its middle. It is empty if the query does not have that photo. */
export function selectWindow(id: PhotoId, { limit, order }: PageParameters, withHidden: boolean): Selection {
  return (listing, { state }) => {
    if (!exists(state, id, withHidden)) throw noSuchPhoto();
    return windowOfRow(listing, state.rowOn(listing.query.tags[0], id), {
      limit,
      isBackwards: order === 'asc',
    });
  };
}

function* windowOfRow(listing: PhotoListing, row: Row, bounds: PageBounds<SortKey>): Steps<Selected> {
  if (row < 0 || !listing.filter.has(row)) return { rows: [], next: null };
  const run = yield* windowAround(listing, row, bounds);
  return { rows: run.items, run, next: null };
}

/** Apps keep cursors, so a scope has a part only if the query uses what it stands for. */
export function scopeOf(query: Query, parameters: PageParameters): CursorScope {
  const { tags, order, range, names, rules } = query;
  const { lowest = rules.scale.lowest, highest = rules.scale.highest } = parameters;
  const scope: unknown[] = [order === 'rating' ? 'top' : order, tags[0], lowest, highest];
  if (range !== '' || order === 'hot') scope.push(range, order === 'hot' ? rules.halfLifeHours : undefined);
  if (names !== '' || parameters.order === 'asc')
    scope.push({ names, isBackwards: parameters.order === 'asc' });
  return scope;
}

function* ranksOfRows(ranked: PhotoListing, rows: readonly Row[]): Steps<(number | null)[]> {
  const values = rows.map((row) => (ranked.filter.has(row) ? ranked.ordering.value(row) : null));
  const known = values.filter((value) => value !== null);
  if (known.length === 0) return values;
  const ranking = yield* ranked.count(known, false);
  return values.map((value) => (value === null ? null : 1 + ranking.above(value)));
}
