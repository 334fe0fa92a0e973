import { assertByRating, type BoardSpec, boardSpec, isGlobal } from '../../core/board-spec.ts';
import type { Change } from '../../core/change.ts';
import type { Photo } from '../../core/photo.ts';
import { formatPhotoId, type PhotoId } from '../../core/photo-id.ts';
import { isProblem } from '../../core/problem.ts';
import type { Rating } from '../../core/rating.ts';
import type { Histogram, Standing } from '../../core/schemas/ranks.ts';
import {
  histogramOf,
  type Ranking,
  standingOf,
  standingOfNewcomer,
  type Tie,
  tieAt,
} from '../../core/standing.ts';
import { Board } from './board.ts';
import { isKey, knownId } from './photo-names.ts';
import type { PhotoTable } from './photo-table.ts';
import type { Row } from './row-index.ts';
import type { View } from './view.ts';
import { whenBuilt } from './when-built.ts';

/** What gives a board's ranks, if it is ready: the counters for the global ranking, and otherwise the board itself. */
export function rankingFor({ state }: View, spec: BoardSpec): Ranking | undefined {
  return isGlobal(spec) ? state.counters : state.boards.photos(spec);
}

/** The value in a ranking of a photo that has its tag, or null if it has no place there. */
export function valueIn(ranking: Ranking, table: PhotoTable, row: Row): number | null {
  if (!(ranking instanceof Board)) return table.countedRating(row);
  return ranking.admits(row) ? ranking.value(row) : null;
}

/** The standing of a photo that the view knows, or undefined if it does not exist for this caller. */
function standingIn(
  { state }: View,
  spec: BoardSpec,
  ranking: Ranking,
  id: PhotoId,
  withHidden: boolean,
  text: string = formatPhotoId(id),
): Standing | undefined {
  const { table } = state;
  const own = table.rowOf(id);
  if (own < 0 || (!withHidden && table.isHidden(own))) return undefined;
  const row = spec.tag === undefined ? own : state.rowOn(spec.tag, id);
  if (row < 0) return standingOf(text, null, undefined, ranking.total);
  return standingOf(text, table.rating(row), tieIn(ranking, table, row), ranking.total);
}

function tieIn(ranking: Ranking, table: PhotoTable, row: Row): Tie | undefined {
  if (ranking instanceof Board) return ranking.tieOf(row);
  const rating = table.countedRating(row);
  return rating === null ? undefined : tieAt(ranking, rating);
}

/** The standings of these photos, if the view knows them all and they all exist for this caller. */
export function knownStandings(
  view: View,
  spec: BoardSpec,
  ranking: Ranking,
  names: readonly string[],
  withHidden: boolean,
): Standing[] | undefined {
  const { table } = view.state;
  // Each pass is a short loop, so that its cache misses overlap.
  const ids = names.map((name) => knownId(view, name) ?? 0);
  if (!ids.every((id) => id > 0 && view.knows(id))) return undefined;
  const rows = ids.map((id) => table.rowOf(id));
  if (!rows.every((row) => row >= 0 && (!table.isHidden(row) || withHidden))) return undefined;
  return names.map(
    (name, index) =>
      standingIn(
        view,
        spec,
        ranking,
        ids[index] as PhotoId,
        true,
        isKey(name) ? undefined : name,
      ) as Standing,
  );
}

/** The standings of photos at one moment, in order, with undefined for each that does not exist for this caller. */
export async function standingsOf(
  view: View,
  spec: BoardSpec,
  ids: readonly PhotoId[],
  withHidden: boolean,
): Promise<(Standing | undefined)[]> {
  while (true) {
    const { state } = view;
    const unknown = ids.filter((id) => !view.knows(id));
    if (unknown.length > 0) await view.lookUp(unknown);
    const standings = await withRanking(view, spec, (ranking) =>
      view.state === state ? ids.map((id) => standingIn(view, spec, ranking, id, withHidden)) : undefined,
    );
    if (standings) return standings;
  }
}

/** The standing that one more photo with this rating would have. */
export function standingFor(view: View, spec: BoardSpec, rating: Rating): Promise<Standing> {
  assertByRating(spec, 'The rank of a rating');
  return withRanking(view, spec, (ranking) => standingOfNewcomer(ranking, rating));
}

export function histogramFor(view: View, spec: BoardSpec, buckets: number): Promise<Histogram> {
  assertByRating(spec, 'A histogram');
  return withRanking(view, spec, (ranking) => histogramOf(ranking, buckets, view.deps.topology.scale));
}

/** The global rank of each of these photos, for the rating that its document shows. */
export async function ranksOf(view: View, photos: readonly Photo[]): Promise<(number | null)[]> {
  const unknown = photos.map(({ id }) => id).filter((id) => !view.canRank(id));
  if (unknown.length > 0) await view.lookUp(unknown);
  return photos.map(({ id, rating, hidden }) => (rating === null || hidden ? null : view.rankOf(id, rating)));
}

/** The rank in its contest of an entry that was just voted on. It is null while that board cannot be built. */
export function rankOfEntry(
  view: View,
  { photo, tags, rating }: Change,
): number | null | Promise<number | null> {
  if (rating === null || tags.length === 0) return null;
  const spec = boardSpec(tags[0], 'rating');
  const rankIn = (ranking: Ranking): number => {
    const { table } = view.state;
    // The board may hold it under an older rating, which is left out.
    return 1 + ranking.above(rating) - ((table.countedRating(table.rowOf(photo)) ?? -1) > rating ? 1 : 0);
  };
  const ranking = rankingFor(view, spec);
  if (ranking) return rankIn(ranking);
  return withRanking(view, spec, rankIn).catch((error) => {
    if (isProblem(error, 'unavailable', 'overloaded', 'wrong_shard', 'rewound')) return null;
    throw error;
  });
}

function withRanking<Result>(
  view: View,
  spec: BoardSpec,
  use: (ranking: Ranking) => Result,
): Promise<Result> {
  return whenBuilt(
    () => rankingFor(view, spec),
    () => view.build('photos', spec),
    use,
  );
}
