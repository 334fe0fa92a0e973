import type { Page } from '../../../core/cursor.ts';
import { type Photo, ShownPhoto, tagsOfPhoto } from '../../../core/photo.ts';
import { formatPhotoId, type PhotoId, slotOfPhoto } from '../../../core/photo-id.ts';
import type { ShardPosition } from '../../../core/positions.ts';
import { Problem } from '../../../core/problem.ts';
import { admitsTags, type Query } from '../../../core/query.ts';
import { toStars, unitsPerStar } from '../../../core/rating.ts';
import type { BriefPhoto } from '../../../core/schemas/ranks.ts';
import { type Picked, photosOf, pick, type Selection } from '../queries/selections.ts';
import type { Row } from '../structures/row-index.ts';
import type { ViewState } from '../view/view-state.ts';
import type { View } from '../view.ts';

/** Each round reads only the photos that have entered the page since the last, so a third is rare. */
const maxRounds = 16;

interface Brief {
  readonly page: Page<BriefPhoto>;
  /** The writes to its photos that this proxy has acknowledged, and does not show yet. */
  readonly awaited: ShardPosition[];
}

/** Some of a query's photos, from the photo table alone. */
export async function listBriefly(
  view: View,
  asker: string,
  query: Query,
  select: Selection,
): Promise<Page<BriefPhoto>> {
  const pickPage = (): Promise<Brief> | Brief =>
    pick(view, asker, query, select, ({ rows, ranks, next }, state) => {
      const { table } = state;
      // Each pass is a short loop, so that its cache misses overlap.
      const ids = rows.map((row) => table.id(row));
      const votes = rows.map((row) => table.votes(row));
      const items = rows.map((row, at) => ({
        id: formatPhotoId(ids[at] as PhotoId),
        rating: toStars(table.rating(row)),
        votes: votes[at] as number,
        rank: ranks[at] ?? null,
      }));
      return {
        page: { items, next },
        awaited: state.awaitsAny ? ids.flatMap((id) => state.awaited(id) ?? []) : [],
      };
    });
  const { page, awaited } = await pickPage();
  if (awaited.length === 0) return page;
  await view.reach(awaited);
  return (await pickPage()).page;
}

/**
 * Some of a query's photos, with their documents. The list is sent only when every document agrees with what was picked,
 * so it is whole and in order, as of one moment. A shard that says otherwise is ahead: the view catches up, and the
 * photos are picked again.
 */
export async function listInFull(
  view: View,
  asker: string,
  query: Query,
  select: Selection,
): Promise<Page<ShownPhoto>> {
  /** What was read for this list, which a full cache may not have kept. */
  const read = new Map<PhotoId, Photo>();
  const show = (picked: Picked, photo: Photo | undefined): ShownPhoto | undefined =>
    photo && agrees(photo, picked, query) ? new ShownPhoto(photo, picked.rank) : undefined;

  for (let round = 0; round < maxRounds; round++) {
    const { items, next, shown } = await pick(view, asker, query, select, (ranked, state) => {
      const { rows, ranks, next } = ranked;
      const stars = starCount(view);
      const key = { query: `${stars} ${query.key}`, rows, ranks };
      // An own write that was acknowledged after the first round is no older than this request.
      const knowsAll = round > 0 || view.knowsRows(rows);
      const mayShare = round === 0 && knowsAll && !state.isRewound && !isAnyShardDown(view);
      const kept = mayShare && state.pages.get(key);
      if (kept) return { items: [], next, shown: kept };
      const items = photosOf(ranked, state);
      const shown = items.map((picked, at) =>
        knowsAll || view.knows(picked.id)
          ? show(picked, cachedAt(state, rows[at] as Row, stars) ?? read.get(picked.id))
          : undefined,
      );
      if (mayShare && shown.every((photo) => photo !== undefined)) state.pages.offer(key, shown);
      return { items, next, shown };
    });
    const isAnyDown = isAnyShardDown(view);
    const doubtful = items.filter(({ id }, at) => !shown[at] || (isAnyDown && isOnShardThatIsDown(view, id)));
    if (doubtful.length === 0) return { items: shown as ShownPhoto[], next };

    const ids = doubtful.map(({ id }) => id);
    const awaited = round > 0 ? [] : ids.flatMap((id) => view.state.awaited(id) ?? []);
    // A photo that is voted on faster than it can be read agrees only once the cache keeps it up to date.
    const loads = await view.state.documents.load(ids, (unasked) => view.reads.lookUp(unasked), round > 0);
    // A read that was on its way already may be older than a write that this proxy has acknowledged.
    const current = loads.filter(({ positions }) => !positions.some((readAt) => precedes(readAt, awaited)));
    for (const picked of doubtful) {
      const photo = current.find(({ photos }) => photos.has(picked.id))?.photos.get(picked.id);
      if (photo) read.set(picked.id, photo);
      else read.delete(picked.id);
      shown[items.indexOf(picked)] = show(picked, photo);
    }
    if (!shown.includes(undefined)) return { items: shown as ShownPhoto[], next };
    await view.reach([...awaited, ...loads.flatMap(({ positions }) => positions)]);
  }
  throw new Problem(
    'unavailable',
    'This list does not agree with its shards. Try again, and if that lasts, run rankshard verify.',
  );
}

/** Those of some photos that exist. They come from the cache, where it can speak for them. */
export async function documentsOf(view: View, ids: readonly PhotoId[]): Promise<Photo[]> {
  const unknown = ids.filter((id) => !view.knows(id));
  if (unknown.length > 0) await view.lookUp(unknown);
  const { state, reads } = view;
  const cached = ids.map((id) => {
    const row = state.table.rowOf(id);
    return row >= 0 && !isOnShardThatIsDown(view, id) && cachedAt(state, row, starCount(view));
  });
  const unread = ids.filter((_, at) => !cached[at]);
  const loads = await state.documents.load(unread, (unasked) => reads.lookUp(unasked), false);
  return ids.flatMap(
    (id, at) => cached[at] || (loads.find(({ photos }) => photos.has(id))?.photos.get(id) ?? []),
  );
}

/** A change of scale makes no change records, so a photo that was cached before it may have too few or too many stars. */
function cachedAt(state: ViewState, row: Row, stars: number): Photo | undefined {
  const photo = state.documentOf(row);
  return photo?.stars.length === stars ? photo : undefined;
}

/** How many whole scores the scale has, as in a shard's `rules.star_count`. */
function starCount({ deps: { topology } }: View): number {
  const { lowest, highest } = topology.scale;
  return Math.floor(highest / unitsPerStar) - Math.ceil(lowest / unitsPerStar) + 1;
}

function precedes({ shard, position }: ShardPosition, writes: readonly ShardPosition[]): boolean {
  return writes.some((write) => write.shard === shard && write.position > position);
}

function agrees(photo: Photo, { rating, votes, points, addedMs }: Picked, query: Query): boolean {
  const hasFigures = photo.rating === rating && photo.votes === votes && photo.points === points;
  const isOfTags = query.tags.length + query.notTags.size > 0 || query.anyTags;
  return (
    hasFigures &&
    photo.addedMs === addedMs &&
    !photo.hidden &&
    (!isOfTags || admitsTags(query, tagsOfPhoto(photo)))
  );
}

function isAnyShardDown({ deps: { topology } }: View): boolean {
  return topology.shards.some((shard) => topology.isDown(shard));
}

/** The cache does not speak for a shard that is down, whose last writes it may have missed. */
function isOnShardThatIsDown({ deps: { topology } }: View, id: PhotoId): boolean {
  return topology.isDown(topology.ownerOf(slotOfPhoto(id)));
}
