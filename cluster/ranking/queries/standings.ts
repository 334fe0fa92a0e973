import type { Change } from '../../../core/change.ts';
import type { Photo } from '../../../core/photo.ts';
import { formatPhotoId, type PhotoId } from '../../../core/photo-id.ts';
import { isProblem } from '../../../core/problem.ts';
import { assertByRating, assertRanking, isGlobal, makeQuery, type Query } from '../../../core/query.ts';
import type { Rating } from '../../../core/rating.ts';
import type { Histogram, Standing } from '../../../core/schemas/ranks.ts';
import {
  bucketEdges,
  histogramOf,
  type Ranking,
  standingOf,
  standingOfNewcomer,
  type Tie,
  tieAt,
} from '../../../core/standing.ts';
import { isKey, knownId } from '../photo-names.ts';
import type { Row } from '../structures/row-index.ts';
import type { ViewState } from '../view/view-state.ts';
import type { View } from '../view.ts';
import { globalRanking } from './board-cache.ts';
import type { Evaluator } from './evaluator.ts';
import type { Steps } from './turns.ts';

/** A query's total, and the tie of any row, or of those that it was made for. */
interface Ties {
  readonly total: number;
  tieOf(row: Row): Tie | undefined;
}

/** The standing of a photo, if the query is kept, and the view knows the photo, and it exists for this caller. */
export function knownStanding(
  view: View,
  query: Query,
  name: string,
  withHidden: boolean,
): Standing | undefined {
  const ties = keptTies(view, query);
  const id = knownId(view, name);
  return ties && isKnown(view, id, withHidden) ? standingIn(view.state, query, ties, id, name) : undefined;
}

/** `knownStanding` for all of these photos, or for none. Each pass is a short loop, so that its cache misses overlap. */
export function knownStandings(
  view: View,
  query: Query,
  names: readonly string[],
  withHidden: boolean,
): Standing[] | undefined {
  const ties = keptTies(view, query);
  const ids = names.map((name) => knownId(view, name));
  if (!ties || !ids.every((id) => isKnown(view, id, withHidden))) return undefined;
  return ids.map((id, at) => standingIn(view.state, query, ties, id, names[at]));
}

/** The standings of photos at one moment, in order, with undefined for each that does not exist for this caller. */
export async function standingsOf(
  view: View,
  asker: string,
  query: Query,
  ids: readonly PhotoId[],
  withHidden: boolean,
): Promise<(Standing | undefined)[]> {
  const standingsIn = (state: ViewState, ties: Ties): (Standing | undefined)[] =>
    ids.map((id) => (exists(state, id, withHidden) ? standingIn(state, query, ties, id) : undefined));
  while (true) {
    const { state } = view;
    const unknown = ids.filter((id) => !view.knows(id));
    if (unknown.length > 0) await view.lookUp(unknown);
    const kept = keptTies(view, query);
    const standings = kept
      ? standingsIn(view.state, kept)
      : await view.evaluate(asker, [query], (evaluator) => withTies(evaluator, query, ids, standingsIn));
    // A state that has taken its place may not know these photos yet.
    if (view.state === state) return standings;
  }
}

function* withTies<Result>(
  evaluator: Evaluator,
  query: Query,
  ids: readonly PhotoId[],
  use: (state: ViewState, ties: Ties) => Result,
): Steps<Result> {
  const { state } = evaluator;
  const listing = evaluator.photos(query);
  const { value } = listing.ordering;
  const rows = new Set(ids.map((id) => state.rowOn(query.tags[0], id)));
  for (const row of rows) if (row < 0 || !listing.filter.has(row)) rows.delete(row);
  const ranking = yield* listing.count([...rows].map(value), true);
  const tieOf = (row: Row): Tie | undefined => (rows.has(row) ? tieAt(ranking, value(row)) : undefined);
  return use(state, { total: ranking.total, tieOf });
}

/** The standing that one more photo with this rating would have. */
export function standingFor(
  view: View,
  asker: string,
  query: Query,
  rating: Rating,
): Standing | Promise<Standing> {
  assertByRating(query, 'The rank of a rating');
  return withRanking(view, asker, query, [rating], (ranking) => standingOfNewcomer(ranking, rating));
}

export function histogramFor(
  view: View,
  asker: string,
  query: Query,
  buckets: number,
): Histogram | Promise<Histogram> {
  assertByRating(query, 'A histogram');
  const edges = bucketEdges(buckets, query.rules.scale);
  return withRanking(view, asker, query, edges, (ranking) => histogramOf(ranking, edges));
}

/** The global rank of each of these photos, for the rating that its document shows. */
export async function ranksOf(view: View, photos: readonly Photo[]): Promise<(number | null)[]> {
  const unknown = photos.map(({ id }) => id).filter((id) => !view.canRank(id));
  if (unknown.length > 0) await view.lookUp(unknown);
  return photos.map(({ id, rating, hidden }) => (rating === null || hidden ? null : view.rankOf(id, rating)));
}

/** The rank in its contest of an entry that was just voted on. It is null while the contest's entries cannot be read. */
export function rankOfEntry(
  view: View,
  { photo, tags, rating }: Change,
): number | null | Promise<number | null> {
  if (rating === null || tags.length === 0) return null;
  const query = makeQuery({ tags, order: 'rating', rules: globalRanking.rules });
  // These wait behind no key's queries.
  const rank = withRanking(view, 'votes', query, [rating], (ranking, state) =>
    state.rankIn(ranking, photo, rating),
  );
  if (typeof rank === 'number') return rank;
  return rank.catch((error) => {
    if (isProblem(error, 'unavailable', 'overloaded', 'wrong_shard', 'rewound')) return null;
    throw error;
  });
}

function withRanking<Result>(
  view: View,
  asker: string,
  query: Query,
  values: readonly number[],
  use: (ranking: Ranking, state: ViewState) => Result,
): Result | Promise<Result> {
  const kept = view.evaluator.cache.rankingOf(query);
  if (kept) return use(kept, view.state);
  return view.evaluate(asker, [query], function* (evaluator) {
    return use(yield* evaluator.photos(query).count(values, true), evaluator.state);
  });
}

function keptTies({ state: { counters, table }, evaluator }: View, query: Query): Ties | undefined {
  if (isGlobal(query)) {
    const tieOf = (row: Row): Tie | undefined => {
      const rating = table.countedRating(row);
      return rating === null ? undefined : tieAt(counters, rating);
    };
    return { total: counters.total, tieOf };
  }
  assertRanking(query);
  const board = evaluator.cache.read(query);
  return (
    board && {
      total: board.items.total,
      tieOf: (row) => (board.filter.has(row) ? board.items.tieOf(row) : undefined),
    }
  );
}

export function exists({ table }: ViewState, id: PhotoId, withHidden: boolean): boolean {
  const row = table.rowOf(id);
  return row >= 0 && (withHidden || !table.isHidden(row));
}

function isKnown(view: View, id: PhotoId | undefined, withHidden: boolean): id is PhotoId {
  return id !== undefined && view.knows(id) && exists(view.state, id, withHidden);
}

/** `name` is the photo's in the request, which spares spelling its id anew. */
function standingIn(state: ViewState, query: Query, ties: Ties, id: PhotoId, name?: string): Standing {
  const text = name === undefined || isKey(name) ? formatPhotoId(id) : name;
  const row = state.rowOn(query.tags[0], id);
  if (row < 0) return standingOf(text, null, undefined, ties.total);
  return standingOf(text, state.table.rating(row), ties.tieOf(row), ties.total);
}
