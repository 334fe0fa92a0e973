import { formatPhotoId } from '../../core/photo-id.ts';
import type { RecountPreview, Result } from '../../core/schemas/tags.ts';
import { ensureResults, readClosed, readPlaces } from './counting.ts';
import { resultsOf } from './results.ts';
import type { CountingDeps } from './tagged-photos.ts';

const pageSize = 1000;

/** What a recount would store now, and the best `limit` of the entries that would lose their places. */
export async function previewRecount(
  deps: CountingDeps,
  tag: string,
  limit: number,
): Promise<RecountPreview> {
  const { version } = await ensureResults(deps, tag);
  const placed = new Set<string>();
  await readPlaces(deps, await readClosed(deps, tag), version + 1, async (rows) => {
    for (const { photo } of rows) placed.add(formatPhotoId(photo));
  });

  const dropped: Result[] = [];
  let cursor: string | undefined;
  do {
    const { items, next } = await resultsOf(deps, tag, { version, cursor, limit: pageSize });
    dropped.push(...items.filter(({ id }) => !placed.has(id)));
    cursor = next ?? undefined;
  } while (cursor);
  return {
    version: version + 1,
    total: placed.size,
    dropped: dropped.length,
    items: dropped.slice(0, limit),
  };
}
