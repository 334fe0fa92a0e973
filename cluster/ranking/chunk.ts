/** How items are sorted: by a value each, highest first, and inside a tie as `winsTie` says. */
export interface Ordering {
  value(item: number): number;
  winsTie(item: number, other: number): boolean;
  /** A number that can be kept in place of an item: the lower of two wins their tie. Equal ones say nothing. */
  tieKey(item: number): number;
}

/** Which of the items with one value lie before a place: all, none, or those up to some point. */
export type TiedBefore = boolean | ((item: number) => boolean);

/** With more unsorted items than this, sorting the whole chunk is quicker than placing each. */
const fewUnsorted = 32;
/** What the engine spends on a chunk, beside its entries. */
const overheadBytes = 280;
const unknown = -1;

/**
 * A stretch of a sorted list. Looking up an item's value is a cache miss, so a chunk does it as seldom as it can:
 *
 * - A new item waits unsorted at the end, until the chunk is read. Most chunks of a long list seldom are.
 * - Each entry is an item shifted left by one bit. That bit says that it ties with the entry before it.
 */
export class Chunk {
  readonly #ordering: Ordering;
  #entries: Uint32Array;
  #size: number;
  #sortedCount = 0;
  #firstTieEnd = unknown;
  #lastTieStart = unknown;

  /** The items must be in order. */
  constructor(ordering: Ordering, items: Uint32Array) {
    this.#ordering = ordering;
    this.#entries = new Uint32Array(withRoom(items.length));
    this.#size = items.length;
    this.#fill(items);
  }

  get size(): number {
    return this.#size;
  }

  get bytes(): number {
    return this.#entries.byteLength + overheadBytes;
  }

  /** The place that follows the first item's tie. A long tie is asked about often, so this is remembered. */
  get firstTieEnd(): number {
    this.#sort();
    if (this.#firstTieEnd === unknown) this.#firstTieEnd = this.tieEnd(0);
    return this.#firstTieEnd;
  }

  /** The same for the place at which the last item's tie starts. */
  get lastTieStart(): number {
    this.#sort();
    if (this.#lastTieStart === unknown) this.#lastTieStart = this.tieStart(this.#size - 1);
    return this.#lastTieStart;
  }

  add(item: number): void {
    if (this.#size === this.#entries.length) this.#refit();
    this.#entries[this.#size++] = item << 1;
  }

  /** Returns whether the item was here. `near`, here and below, is a guess at its place: from 0, the start, to 1. */
  remove(item: number, near: number): boolean {
    const at = this.#scan(item, near);
    if (at < 0) return false;
    const entries = this.#entries;
    if (at + 1 < this.#sortedCount && !this.#tiesWithPrevious(at)) (entries[at + 1] as number) &= ~1;
    entries.copyWithin(at, at + 1, this.#size--);
    if (at < this.#sortedCount) this.#sortedCount--;
    this.#firstTieEnd = this.#lastTieStart = unknown;
    if (entries.length > withRoom(withRoom(this.#size))) this.#refit();
    return true;
  }

  has(item: number, near: number): boolean {
    return this.#scan(item, near) >= 0;
  }

  /** An item's place, or -1. */
  placeOf(item: number, near: number): number {
    this.#sort();
    return this.#scan(item, near);
  }

  itemAt(at: number): number {
    this.#sort();
    return (this.#entries[at] as number) >>> 1;
  }

  /** The first place of the tie at a place that `placeOf` has just given. */
  tieStart(at: number): number {
    let start = at;
    while (this.#tiesWithPrevious(start)) start--;
    return start;
  }

  /** The place that follows that tie. */
  tieEnd(at: number): number {
    let end = at + 1;
    while (end < this.#size && this.#tiesWithPrevious(end)) end++;
    return end;
  }

  /** How many items have a higher value, or have this one and are before. */
  count(value: number, tiedBefore: TiedBefore): number {
    this.#sort();
    return this.#countSorted(value, tiedBefore);
  }

  #tiesWithPrevious(at: number): boolean {
    return ((this.#entries[at] as number) & 1) === 1;
  }

  /** Looks outwards from a guess. That is quicker than a binary search, which would look up a value at each step. */
  #scan(item: number, near: number): number {
    const entries = this.#entries;
    const size = this.#size;
    let up = Math.floor(near * this.#sortedCount) | 0;
    let down = up - 1;
    for (; down >= 0 && up < size; down--, up++) {
      if ((entries[up] as number) >>> 1 === item) return up;
      if ((entries[down] as number) >>> 1 === item) return down;
    }
    for (; up < size; up++) if ((entries[up] as number) >>> 1 === item) return up;
    for (; down >= 0; down--) if ((entries[down] as number) >>> 1 === item) return down;
    return -1;
  }

  #countSorted(value: number, tiedBefore: TiedBefore): number {
    let low = 0;
    let high = this.#sortedCount;
    while (low < high) {
      const middle = (low + high) >>> 1;
      const item = (this.#entries[middle] as number) >>> 1;
      if (isBefore(item, this.#ordering.value(item), value, tiedBefore)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #sort(): void {
    if (this.#sortedCount === this.#size) return;
    if (this.#size - this.#sortedCount > fewUnsorted) this.#sortAll();
    while (this.#sortedCount < this.#size) this.#sortNext();
    this.#firstTieEnd = this.#lastTieStart = unknown;
  }

  #sortAll(): void {
    const ordering = this.#ordering;
    const items = this.#entries.subarray(0, this.#size).map((entry) => entry >>> 1);
    const values = Float64Array.from(items).map((item) => ordering.value(item));
    const inOrder = (a: number, b: number): number =>
      (values[b] as number) - (values[a] as number) ||
      (ordering.winsTie(items[a] as number, items[b] as number) ? -1 : 1);
    this.#fill([...items.keys()].sort(inOrder).map((at) => items[at] as number));
  }

  /** Stores all its items, which are in order. */
  #fill(items: ArrayLike<number>): void {
    for (let at = 0, previous = NaN; at < items.length; at++) {
      const item = items[at] as number;
      const value = this.#ordering.value(item);
      this.#entries[at] = (item << 1) | Number(value === previous);
      previous = value;
    }
    this.#sortedCount = items.length;
  }

  #sortNext(): void {
    const entries = this.#entries;
    const ordering = this.#ordering;
    const item = (entries[this.#sortedCount] as number) >>> 1;
    const value = ordering.value(item);
    const at = this.#countSorted(value, (other) => ordering.winsTie(other, item));
    const tiesWith = (place: number): number =>
      Number(ordering.value((entries[place] as number) >>> 1) === value);
    if (at < this.#sortedCount) (entries[at] as number) |= tiesWith(at);
    entries.copyWithin(at + 1, at, this.#sortedCount++);
    entries[at] = (item << 1) | (at > 0 ? tiesWith(at - 1) : 0);
  }

  #refit(): void {
    const entries = this.#entries.subarray(0, this.#size);
    this.#entries = new Uint32Array(withRoom(this.#size));
    this.#entries.set(entries);
  }
}

/** Whether an item lies before the place that a value and `tiedBefore` name. */
export function isBefore(item: number, itemValue: number, value: number, tiedBefore: TiedBefore): boolean {
  if (itemValue !== value) return itemValue > value;
  return typeof tiedBefore === 'boolean' ? tiedBefore : tiedBefore(item);
}

function withRoom(size: number): number {
  return size + 4 + (size >>> 4);
}
