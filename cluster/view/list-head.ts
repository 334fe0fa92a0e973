import type { Change } from '../../core/change.ts';
import { limits } from '../../core/limits.ts';
import type { PhotoId } from '../../core/photo-id.ts';
import {
  compareKeys,
  keyIn,
  type ListName,
  type ListPrefix,
  listEnd,
  listStart,
  photoOfKey,
  type SortKey,
} from '../../core/sort-key.ts';

/** Enough for the largest page, with some to lose before it must be read again. */
export const headCapacity: number = limits.pageItems + 200;

const reloadRestMs = 1000;

/** The start of one list, kept exact by the changes: it holds just the photos whose key is at most its floor. */
export class ListHead {
  readonly #list: ListName;
  #keys: SortKey[] = [];
  #keyOf = new Map<PhotoId, SortKey>();
  #floor: SortKey;
  /** What has been placed since the load in flight began. */
  #missed: [PhotoId, SortKey | undefined][] | undefined;
  #loadedAtMs = -Infinity;

  constructor(list: ListName) {
    this.#list = list;
    this.#floor = listStart(list);
  }

  get floor(): SortKey {
    return this.#floor;
  }

  /** Whether it has run short while the list goes on, and has not just been loaded. */
  get wantsLoad(): boolean {
    if (this.#keys.length > limits.pageItems || compareKeys(this.#floor, listEnd) === 0) return false;
    return this.#missed === undefined && performance.now() > this.#loadedAtMs + reloadRestMs;
  }

  /** `read` must see at least every change from the feed that has been applied so far. */
  async load(read: () => Promise<ListPrefix>): Promise<void> {
    const missed: [PhotoId, SortKey | undefined][] = [];
    this.#missed = missed;
    try {
      const { keys, floor } = await read();
      this.#keys = [...keys];
      this.#keyOf = new Map(keys.map((key) => [photoOfKey(key), key]));
      this.#floor = floor;
      for (const [photo, key] of missed) this.#place(photo, key);
    } finally {
      this.#missed = undefined;
      this.#loadedAtMs = performance.now();
    }
  }

  apply(change: Change, isOnBoard: boolean): void {
    if (change.kind === 'rated' && this.#list === 'latest') return;
    const key = isOnBoard ? keyIn(this.#list, change.photo, change) : undefined;
    this.#missed?.push([change.photo, key]);
    this.#place(change.photo, key);
  }

  after(key: SortKey, take: number): SortKey[] {
    const start = this.#countUpTo(key);
    return this.#keys.slice(start, start + take);
  }

  /** The last `take` keys before `key`. */
  before(key: SortKey, take: number): SortKey[] {
    const end = this.#countUpTo([key[0], key[1], key[2] - 1]);
    return this.#keys.slice(Math.max(0, end - take), end);
  }

  #place(photo: PhotoId, key: SortKey | undefined): void {
    const old = this.#keyOf.get(photo);
    if (old) {
      this.#keys.splice(this.#countUpTo(old) - 1, 1);
      this.#keyOf.delete(photo);
    }
    if (!key || compareKeys(key, this.#floor) > 0) return;
    this.#keys.splice(this.#countUpTo(key), 0, key);
    this.#keyOf.set(photo, key);
    if (this.#keys.length > headCapacity) {
      this.#keyOf.delete(photoOfKey(this.#keys.pop() as SortKey));
      this.#floor = this.#keys.at(-1) as SortKey;
    }
  }

  #countUpTo(key: SortKey): number {
    let [low, high] = [0, this.#keys.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (compareKeys(this.#keys[middle] as SortKey, key) <= 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
