import { RunningTotals } from '../../core/running-totals.ts';
import type { Tie } from '../../core/standing.ts';
import { Chunk, isBefore, type Ordering, type TiedBefore } from './chunk.ts';

/** A chunk splits in two when it passes this size, and joins a neighbour when both fit in half of it. */
export const chunkSize = 512;

/**
 * Whole numbers below 2³¹, in order and with their positions. They lie in chunks, and the running totals of the chunks' sizes
 * turn a position into a chunk and back. An item must be removed before its order changes, and inserted again afterwards.
 */
export class SortedList {
  readonly #ordering: Ordering;
  readonly #chunks: Chunk[] = [];
  /**
   * Each chunk's first item, with its value and its tie key, so that finding a chunk looks into none. The first chunk takes whatever comes before
   * the second, so what is noted of it may be out of date.
   */
  readonly #firstItems: number[] = [];
  readonly #firstValues: number[] = [];
  readonly #firstKeys: number[] = [];
  /** Where each chunk starts. It is made again on first use after the chunks have split or joined. */
  #knownStarts: RunningTotals | undefined;
  #size = 0;

  constructor(ordering: Ordering) {
    this.#ordering = ordering;
  }

  get size(): number {
    return this.#size;
  }

  get bytes(): number {
    return this.#chunks.reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** Adds up to `chunkSize` items, which are in order and follow all that are here. */
  append(items: Uint32Array): void {
    if (items.length > 0) this.#replaceChunks(this.#chunks.length, 0, items);
    this.#size += items.length;
  }

  insert(item: number): void {
    if (this.#size === 0) {
      this.append(Uint32Array.of(item));
      return;
    }
    const index = this.#chunkFor(item, this.#ordering.value(item));
    const chunk = this.#chunk(index);
    chunk.add(item);
    this.#resize(index, 1);
    if (chunk.size <= chunkSize) return;
    const items = this.#itemsFrom(index, 0, chunk.size);
    this.#replaceChunks(index, 1, items.subarray(0, chunkSize / 2), items.subarray(chunkSize / 2));
  }

  /** Does nothing if the item is not here. */
  remove(item: number): void {
    const value = this.#ordering.value(item);
    const index = this.#chunkFor(item, value);
    const chunk = this.#chunks[index];
    if (!chunk?.remove(item, this.#guess(index, item, value))) return;
    this.#resize(index, -1);

    const pairSize = chunk.size + (this.#chunks[index === 0 ? 1 : index - 1]?.size ?? Infinity);
    const pair = Math.max(0, index - 1);
    if (chunk.size === 0) {
      this.#replaceChunks(index, 1);
    } else if (pairSize <= chunkSize / 2) {
      this.#replaceChunks(pair, 2, this.#itemsFrom(pair, 0, pairSize));
    } else if (item === this.#firstItems[index]) {
      this.#replaceFirsts(index, 1, [chunk.itemAt(0)]);
    }
  }

  has(item: number): boolean {
    const value = this.#ordering.value(item);
    const index = this.#chunkFor(item, value);
    return this.#chunks[index]?.has(item, this.#guess(index, item, value)) ?? false;
  }

  /** The item's position, or -1. */
  positionOf(item: number): number {
    const value = this.#ordering.value(item);
    const index = this.#chunkFor(item, value);
    const at = this.#chunks[index]?.placeOf(item, this.#guess(index, item, value)) ?? -1;
    return at < 0 ? -1 : this.#starts.before(index) + at;
  }

  /** An item's tie, or undefined if the item is not here. Pass `isHere` only if that is certain: it spares a search. */
  tieOf(item: number, value: number, isHere: boolean): Tie | undefined {
    const starts = this.#starts;
    const last = this.#findChunk(value, true);
    if (last === 0 || this.#firstValues[last] !== value) {
      const chunk = this.#chunks[last];
      const at = chunk?.placeOf(item, this.#guess(last, item, value)) ?? -1;
      if (!chunk || at < 0) return undefined;
      const start = chunk.tieStart(at);
      return { above: starts.before(last) + start, size: chunk.tieEnd(at) - start };
    }

    // The tie takes in the start of a chunk, so it may have begun in an earlier one.
    if (!isHere && !this.has(item)) return undefined;
    const first = this.#findChunk(value, false);
    const chunk = this.#chunk(first);
    const beginsThere = this.#ordering.value(chunk.itemAt(chunk.size - 1)) === value;
    const above = starts.before(first) + (beginsThere ? chunk.lastTieStart : chunk.size);
    return { above, size: starts.before(last) + this.#chunk(last).firstTieEnd - above };
  }

  /** How many items have a higher value, or have this one and are before. */
  count(value: number, tiedBefore: TiedBefore): number {
    const firstIsBefore =
      typeof tiedBefore === 'boolean'
        ? tiedBefore
        : (index: number) => tiedBefore(this.#firstItems[index] as number);
    const index = this.#findChunk(value, firstIsBefore);
    return this.#starts.before(index) + (this.#chunks[index]?.count(value, tiedBefore) ?? 0);
  }

  /** The items from position `start` up to `end`. */
  slice(start: number, end: number): Uint32Array {
    const index = this.#starts.indexAt(start);
    const count = Math.max(0, Math.min(end, this.#size) - start);
    return this.#itemsFrom(index, start - this.#starts.before(index), count);
  }

  get #starts(): RunningTotals {
    this.#knownStarts ??= new RunningTotals(
      this.#chunks.length,
      this.#chunks.map(({ size }) => size),
    );
    return this.#knownStarts;
  }

  #chunk(index: number): Chunk {
    return this.#chunks[index] as Chunk;
  }

  /** `count` items, from a place in a chunk on. */
  #itemsFrom(firstChunk: number, firstPlace: number, count: number): Uint32Array {
    const items = new Uint32Array(count);
    for (let index = firstChunk, at = firstPlace, filled = 0; filled < count; index++, at = 0) {
      const chunk = this.#chunk(index);
      while (at < chunk.size && filled < count) items[filled++] = chunk.itemAt(at++);
    }
    return items;
  }

  /** The only chunk that could hold an item. */
  #chunkFor(item: number, value: number): number {
    const key = this.#ordering.tieKey(item);
    return this.#findChunk(value, (index) => {
      const first = this.#firstItems[index] as number;
      const firstKey = this.#firstKeys[index] as number;
      return firstKey === key ? first === item || this.#ordering.winsTie(first, item) : firstKey < key;
    });
  }

  /** The last chunk whose first item is before, or else the first chunk. `tiedBefore` is given a chunk's index. */
  #findChunk(value: number, tiedBefore: TiedBefore): number {
    let low = 1;
    let high = this.#chunks.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (isBefore(middle, this.#firstValues[middle] as number, value, tiedBefore)) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  /** How far into its chunk an item would lie, from 0 to 1, if the values there, or in one long tie the keys, were evenly spread. */
  #guess(index: number, item: number, value: number): number {
    if (index + 1 >= this.#chunks.length) return 0;
    const isOneTie = this.#firstValues[index] === this.#firstValues[index + 1];
    const firsts = isOneTie ? this.#firstKeys : this.#firstValues;
    const first = firsts[index] as number;
    const share =
      ((isOneTie ? this.#ordering.tieKey(item) : value) - first) / ((firsts[index + 1] as number) - first);
    return share > 0 ? Math.min(share, 1) : 0;
  }

  #resize(index: number, change: number): void {
    this.#size += change;
    this.#knownStarts?.add(index, change);
  }

  #replaceChunks(index: number, count: number, ...runs: Uint32Array[]): void {
    this.#chunks.splice(index, count, ...runs.map((items) => new Chunk(this.#ordering, items)));
    this.#replaceFirsts(
      index,
      count,
      runs.map((items) => items[0] as number),
    );
    this.#knownStarts = undefined;
  }

  #replaceFirsts(index: number, count: number, items: number[]): void {
    this.#firstItems.splice(index, count, ...items);
    this.#firstValues.splice(index, count, ...items.map((item) => this.#ordering.value(item)));
    this.#firstKeys.splice(index, count, ...items.map((item) => this.#ordering.tieKey(item)));
  }
}
