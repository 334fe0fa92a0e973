import type { Photo } from '../../core/photo.ts';
import type { PhotoId } from '../../core/photo-id.ts';
import { Problem } from '../../core/problem.ts';
import { compareKeys, listEnd, listStart, photoOfKey, type SortKey } from '../../core/sort-key.ts';
import type { Listed, Listing } from './collect.ts';

export interface Surroundings extends Omit<Listing, 'keys'> {
  /** The `above` keys before `key` and the `below` after it, in order, from one moment. Fewer only at an end. */
  keys(key: SortKey, above: number, below: number): Promise<readonly SortKey[]>;
}

/** Needing more spare keys than this means that the ranking is far behind the photos. */
const maxSpare = 1024;

/**
 * `count` photos of a ranking with `middle` in their middle, or as near to it as the ends allow.
 *
 * As in `collect`, each photo is placed by its document. Both sides are read together, since a photo that passed
 * `middle` between two reads would be on both or on neither.
 */
export async function surround(list: Surroundings, middle: Listed, count: number): Promise<Photo[]> {
  const isAbove = (key: SortKey): boolean => compareKeys(key, middle.key) < 0;
  const isOther = (id: PhotoId): boolean => id !== middle.photo.id;
  const others = count - 1;
  const half = Math.ceil(others / 2);
  let [above, below] = [half, others - half];

  // Keys from memory may be stale, but enough spare ones outgrow it, and then they come from the shards.
  for (let spare = 0; spare <= maxSpare; spare = 2 * spare + 4) {
    const keys = await list.keys(middle.key, above + spare, below + spare);
    const keysAbove = keys.filter(isAbove).length;
    const [isAtTop, isAtBottom] = [keysAbove < above + spare, keys.length - keysAbove < below + spare];
    const first = isAtTop ? listStart('top') : (keys[0] ?? middle.key);
    const last = isAtBottom ? listEnd : (keys.at(-1) ?? middle.key);

    const found: Listed[] = [];
    for (const photo of await list.photos([...new Set(keys.map(photoOfKey))].filter(isOther))) {
      const key = photo && list.keyOf(photo);
      if (key && compareKeys(first, key) <= 0 && compareKeys(key, last) <= 0) found.push({ key, photo });
    }
    const photos = [...found, middle].sort((a, b) => compareKeys(a.key, b.key)).map(({ photo }) => photo);
    const higher = photos.indexOf(middle.photo);
    const lower = found.length - higher;

    // What one side lacks at an end of the ranking, the other makes up for.
    above = isAtBottom ? Math.max(half, others - lower) : half;
    below = isAtTop ? Math.max(others - half, others - higher) : others - half;
    if ((isAtTop || higher >= above) && (isAtBottom || lower >= below))
      return photos.slice(Math.max(0, higher - above), higher + 1 + below);
  }
  throw new Problem('unavailable', 'The ranking around this photo is catching up. Try again shortly.');
}
