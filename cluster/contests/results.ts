import { Type } from '@sinclair/typebox';
import { Cursors, type Paging } from '../../core/cursor.ts';
import { slotOf } from '../../core/hash.ts';
import { formatPhotoId } from '../../core/photo-id.ts';
import { Problem } from '../../core/problem.ts';
import { toStars } from '../../core/rating.ts';
import type { Results } from '../../core/schemas/tags.ts';
import { listStart, type SortKey, topKey } from '../../core/sort-key.ts';
import { formatTime } from '../../core/time.ts';
import { readResults, type StoredResults } from '../../shard-db/contests/results.ts';
import { ensureResults } from './counting.ts';
import type { CountingDeps } from './tagged-photos.ts';

const Whole = Type.Integer({ minimum: -1e15, maximum: 1e15 });
const Small = Type.Integer({ minimum: -1e9, maximum: 1e9 });

/** The results that a walk began in, the last row's key and rank, and how many rows there have been. */
const cursors = new Cursors(Type.Tuple([Whole, Small, Type.Tuple([Small, Whole, Whole]), Whole, Whole]));

/** A page of a contest's results. Once they are stored, it needs only the tag's shard. */
export async function resultsOf(
  deps: CountingDeps,
  tag: string,
  { limit, cursor, version: asked }: Paging & { readonly version?: number },
): Promise<Results> {
  const scope = ['results', tag];
  const [begunMs, version = asked, after = listStart('top'), lastRank = 0, before = 0] =
    cursors.parse(scope, cursor) ?? [];
  const read = (closesMs?: number): Promise<StoredResults | null> =>
    deps.topology.onOwner(slotOf(tag), (shard) =>
      readResults(shard, { tag, closesMs, version }, after, limit),
    );

  const stored = (await read()) ?? (await read((await ensureResults(deps, tag)).closesMs));
  if (!stored) throw new Problem('not_found', `The results have no version ${version}.`);
  const { closesMs, total, rows } = stored;
  if ((begunMs ?? closesMs) !== closesMs) {
    throw new Problem(
      'conflict',
      'The contest was reopened since the first page. Start again with no cursor.',
    );
  }

  let [rank, key]: [number, SortKey] = [lastRank, after];
  const items = rows.map(({ photo, addedMs, rating, ...rest }, index) => {
    if (rank === 0 || -rating !== key[0]) rank = before + index + 1;
    key = topKey(rating, addedMs, photo);
    return { rank, id: formatPhotoId(photo), rating: toStars(rating), ...rest };
  });
  const seen = before + items.length;
  const next =
    seen < total && items.length > 0
      ? cursors.write(scope, [closesMs, stored.version, [...key], rank, seen])
      : null;
  return { items, next, version: stored.version, closedAt: formatTime(closesMs), total };
}
