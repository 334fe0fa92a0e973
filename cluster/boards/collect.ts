import { limits } from '../../core/limits.ts';
import type { Photo } from '../../core/photo.ts';
import type { PhotoId } from '../../core/photo-id.ts';
import { compareKeys, photoOfKey, type SortKey } from '../../core/sort-key.ts';

export interface Listed {
  readonly key: SortKey;
  readonly photo: Photo;
}

export interface Listing {
  /** The next keys after `after`. There are fewer than `take` only at the end. */
  keys(after: SortKey, take: number): Promise<SortKey[]>;
  photos(ids: PhotoId[]): Promise<(Photo | undefined)[]>;
  /** Where a photo belongs now, if anywhere. */
  keyOf(photo: Photo): SortKey | undefined;
}

/**
 * The next `count` photos of a list, or all that are left.
 *
 * A photo can change between the reading of its key and the reading of its document. So each is placed by its
 * document. When some have left, more keys are read, from the start again: reading on would miss a photo that
 * has moved up meanwhile. The result is in order, has no photo twice, and is never short.
 */
export async function collect(listing: Listing, after: SortKey, count: number): Promise<Listed[]> {
  const found = new Map<PhotoId, Listed>();
  let sure: Listed[] = [];
  for (let from = after, spare = 0; sure.length < count; spare = Math.min(2 * spare + 4, limits.pageItems)) {
    const take = count + spare;
    const keys = await listing.keys(from, take);
    for (const photo of await listing.photos(keys.map(photoOfKey))) {
      const key = photo && listing.keyOf(photo);
      if (key && compareKeys(key, after) > 0) found.set(photo.id, { key, photo });
    }
    const inOrder = [...found.values()].sort((a, b) => compareKeys(a.key, b.key));
    if (keys.length < take) return inOrder.slice(0, count);
    const reached = keys.at(-1) as SortKey;
    // So many have left that the keys are far behind. Reading on keeps each read bounded.
    if (spare === limits.pageItems) from = reached;
    sure = inOrder.filter(({ key }) => compareKeys(key, reached) <= 0);
  }
  return sure.slice(0, count);
}
