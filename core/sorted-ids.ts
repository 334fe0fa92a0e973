import { type PhotoId, photoId } from './photo-id.ts';
import type { SlotRange } from './slot-map.ts';

/** Photo ids in order, at eight bytes each, for work that takes them a piece at a time. */
export class SortedIds {
  readonly #ids: Float64Array;

  constructor(lists: readonly ArrayLike<PhotoId>[]) {
    this.#ids = new Float64Array(lists.reduce((total, { length }) => total + length, 0));
    let filled = 0;
    for (const list of lists) {
      this.#ids.set(list, filled);
      filled += list.length;
    }
    this.#ids.sort();
  }

  /** Those in some slots: all, or the first `most` after an id. One that was given twice comes twice. */
  within({ from, to }: SlotRange, after: PhotoId = photoId(from, 0), most = Infinity): PhotoId[] {
    const start = this.#countUpTo(after);
    return Array.from(this.#ids.subarray(start, Math.min(start + most, this.#countUpTo(photoId(to, 0)))));
  }

  #countUpTo(id: PhotoId): number {
    let [low, high] = [0, this.#ids.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#ids[middle] as PhotoId) <= id) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
