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
  readonly backward?: boolean;
}

/**
 * The next `count` photos of a list, or all that are left.
 *
 * A photo can change between the reading of its key and the reading of its document. So each is placed by its
 * document, and the list is read further when some have left. The result is in order, has no photo twice, and
 * is never short.
 */
export async function collect(listing: Listing, after: SortKey, count: number): Promise<Listed[]> {
  const sign = listing.backward ? -1 : 1;
  const found = new Map<PhotoId, Listed>();
  let sure: Listed[] = [];
  for (
    let reached = after, spare = 0;
    sure.length < count;
    spare = Math.min(2 * spare + 4, limits.pageItems)
  ) {
    const take = count - sure.length + spare;
    const keys = await listing.keys(reached, take);
    for (const photo of await listing.photos(keys.map(photoOfKey))) {
      const key = photo && listing.keyOf(photo);
      if (key && sign * compareKeys(key, after) > 0) found.set(photo.id, { key, photo });
    }
    const inOrder = [...found.values()].sort((a, b) => sign * compareKeys(a.key, b.key));
    if (keys.length < take) return inOrder.slice(0, count);
    reached = keys.at(-1) as SortKey;
    sure = inOrder.filter(({ key }) => sign * compareKeys(key, reached) <= 0);
  }
  return sure.slice(0, count);
}
