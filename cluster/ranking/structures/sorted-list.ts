import { RunningTotals } from '../../../core/running-totals.ts';
import type { Ranking, Tie } from '../../../core/standing.ts';
import { Chunk } from './chunk.ts';
import { isBefore, type Ordering, type TiedBefore } from './ordering.ts';

/** A chunk splits in two when it passes this size, and joins a neighbour when both fit in half of it. */
const chunkSize = 512;
/** Leaves a chunk room to grow before it splits. */
const newChunkSize = chunkSize * 0.75;
/** It makes this many changes in some 3 ms. One vote may bring many lists to their limit at once, so a removal has a lower one. */
const [maxHeld, maxHeldAtRemoval] = [8192, 512];
/** Scratch space for `settle`. */
const places = new Float64Array(maxHeld);

/** An item to insert (1) or to remove (-1), with the value and the tie key that it had then. */
interface ListChange {
  readonly item: number;
  readonly value: number;
  readonly key: number;
  readonly sign: 1 | -1;
}

/**
 * Whole numbers below 2³¹, in order and with their positions. They lie in chunks, and the running totals of the chunks' sizes
 * turn a position into a chunk and back. An item must be removed before its order changes, and inserted again afterwards.
 *
 * A change is mostly cache misses, and those of a short loop overlap. So changes are held back until there are many, or the
 * list is read. Call `settle` before anything changes that decides an item's ties.
 */
export class SortedList implements Ranking {
  readonly ordering: Ordering;
  #held: ListChange[] = [];
  /** None is empty, unless it is the only one. */
  readonly #chunks: Chunk[];
  /**
   * Each chunk's first item, with its value and its tie key, so that finding a chunk looks into none. The first chunk takes whatever comes before
   * the second, so what is noted of it may be out of date.
   */
  readonly #firstItems: number[] = [-1];
  readonly #firstValues: number[] = [Infinity];
  readonly #firstKeys: number[] = [-Infinity];
  /** Where each chunk starts. It is made again on first use after the chunks have split or joined. */
  #knownStarts: RunningTotals | undefined;
  #knownBytes: number | undefined;
  #size = 0;

  constructor(ordering: Ordering) {
    this.ordering = ordering;
    this.#chunks = [new Chunk(ordering, new Uint32Array())];
  }

  get total(): number {
    this.settle();
    return this.#size;
  }

  get bytes(): number {
    this.#knownBytes ??= this.#chunks.reduce((sum, { bytes }) => sum + bytes, 0);
    return this.#knownBytes;
  }

  insert(item: number): void {
    this.#hold(item, 1);
  }

  /** The item must be here. */
  remove(item: number): void {
    this.#hold(item, -1);
  }

  /** Makes the changes that are held back. */
  settle(): void {
    const changes = this.#held;
    if (changes.length === 0) return;
    this.#held = [];
    const indexes = this.#chunksFor(changes);
    // By chunk, since neighbours lie near each other in memory. One chunk's changes keep their order.
    const order = places.subarray(0, changes.length);
    for (let at = 0; at < order.length; at++) order[at] = (indexes[at] as number) * maxHeld + at;
    order.sort();
    const toMend = new Set<number>();
    for (let at = 0; at < order.length; at++) {
      const place = order[at] as number;
      const index = Math.floor(place / maxHeld);
      if (this.#changeIn(index, changes[place - index * maxHeld] as ListChange)) toMend.add(index);
    }
    // Mending reads values, which are right only once every change is in its chunk.
    for (const index of [...toMend].reverse()) this.#mend(index);
  }

  /**
   * Takes its items for a sample of `factor` times as many that are to come, and cuts a chunk for each stretch of those, as
   * a sample sort does. They can then be added with few splits, and so with little sorting. It yields after each piece.
   */
  *makeRoom(factor: number): Generator<number, void> {
    for (let index = 0; this.total > 0 && index < this.#chunks.length; ) {
      index += this.#recut(index, 1, factor);
      yield 0;
    }
  }

  above(value: number): number {
    return this.count(value, false);
  }

  atLeast(value: number): number {
    return this.count(value, true);
  }

  /** The tie of an item that is here. */
  tieOf(item: number): Tie {
    this.settle();
    const value = this.ordering.value(item);
    const starts = this.#starts;
    const last = this.#findChunk(value, true);
    if (last === 0 || this.#firstValues[last] !== value) {
      const chunk = this.#chunk(last);
      const at = chunk.placeOf(item, this.#guess(last, value));
      const start = chunk.tieStart(at);
      return { above: starts.before(last) + start, size: chunk.tieEnd(at) - start };
    }

    // The tie takes in the start of a chunk, so it may have begun in an earlier one.
    const first = this.#findChunk(value, false);
    const chunk = this.#chunk(first);
    const beginsThere = this.ordering.value(chunk.itemAt(chunk.size - 1)) === value;
    const above = starts.before(first) + (beginsThere ? chunk.lastTieStart : chunk.size);
    return { above, size: starts.before(last) + this.#chunk(last).firstTieEnd - above };
  }

  /** How many items have a higher value, or have this one and are before. */
  count(value: number, tiedBefore: TiedBefore): number {
    this.settle();
    const firstIsBefore =
      typeof tiedBefore === 'boolean'
        ? tiedBefore
        : (index: number) => tiedBefore(this.#firstItems[index] as number);
    const index = this.#findChunk(value, firstIsBefore);
    return this.#starts.before(index) + this.#chunk(index).count(value, tiedBefore);
  }

  /** The items from position `start` up to `end`, in no order, which spares sorting all but the chunks at its ends. */
  between(start: number, end: number): Uint32Array {
    return this.copy(start, new Uint32Array(Math.max(0, Math.min(end, this.total) - start)), false);
  }

  /** Fills an array with the items from position `start` on. There must be enough of them. */
  copy(start: number, items: Uint32Array, isOrdered = true): Uint32Array {
    this.settle();
    let index = this.#starts.indexAt(start);
    for (let at = start - this.#starts.before(index), filled = 0; filled < items.length; at = 0)
      filled += this.#chunk(index++).copy(at, items, filled, isOrdered);
    return items;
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

  /** The only chunk that could hold each item. The searches go in step and do not branch, so that many are under way at once. */
  #chunksFor(changes: readonly ListChange[]): number[] {
    const [values, keys] = [this.#firstValues, this.#firstKeys];
    const indexes = changes.map(() => 0);
    for (let left = values.length; left > 1; left -= left >>> 1) {
      for (let at = 0; at < changes.length; at++) {
        const { value, key } = changes[at] as ListChange;
        const middle = (indexes[at] as number) + (left >>> 1);
        const first = values[middle] as number;
        const advances = +(first > value) | (+(first === value) & +((keys[middle] as number) <= key));
        (indexes[at] as number) += (left >>> 1) & -advances;
      }
    }
    return changes.map((change, at) => {
      const index = indexes[at] as number;
      return keys[index] === change.key ? this.#chunkFor(change) : index;
    });
  }

  /** The same for one item, even where its tie key does not tell it from a chunk's first. */
  #chunkFor({ item, value, key }: ListChange): number {
    return this.#findChunk(value, (index) => {
      const firstKey = this.#firstKeys[index] as number;
      if (firstKey !== key) return firstKey < key;
      const first = this.#firstItems[index] as number;
      return first === item || this.ordering.winsTie(first, item);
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

  /** How far into its chunk a value would lie, from 0 to 1, if the values there were evenly spread. */
  #guess(index: number, value: number): number {
    const first = this.#firstValues[index] as number;
    const share = (value - first) / ((this.#firstValues[index + 1] ?? -Infinity) - first);
    return share > 0 ? Math.min(share, 1) : 0;
  }

  #hold(item: number, sign: 1 | -1): void {
    const value = this.ordering.value(item);
    const held = this.#held;
    const last = held.at(-1);
    // A change that undoes the one before, as when a vote leaves a photo where it was.
    if (last?.item === item && last.value === value) return void held.pop();
    held.push({ item, value, key: this.ordering.tieKey(item), sign });
    // What a small list holds back stays small beside it.
    if (held.length >= Math.min(sign > 0 ? maxHeld : maxHeldAtRemoval, 4 + this.#size / 32)) this.settle();
  }

  /** Returns whether the chunk then needs mending. */
  #changeIn(index: number, { item, sign }: ListChange): boolean {
    const chunk = this.#chunk(index);
    this.#size += sign;
    this.#knownBytes = undefined;
    this.#knownStarts?.add(index, sign);
    if (sign > 0) {
      chunk.add(item);
      return chunk.size > chunkSize;
    }
    chunk.remove(item);
    return chunk.size === 0 || item === this.#firstItems[index] || this.#shouldJoin(index);
  }

  /** Whether a chunk should join the one before it. The first joins the second. */
  #shouldJoin(index: number): boolean {
    const room = chunkSize / 2 - this.#chunk(index).size;
    return room >= 0 && (this.#chunks[index === 0 ? 1 : index - 1]?.size ?? Infinity) <= room;
  }

  /** Brings a chunk's size within bounds, and notes its first item. */
  #mend(index: number): void {
    const chunk = this.#chunk(index);
    if (chunk.size === 0 && this.#chunks.length === 1) return;
    if (chunk.size === 0 || chunk.size > chunkSize) this.#recut(index, 1);
    else if (this.#shouldJoin(index)) this.#recut(Math.max(0, index - 1), 2);
    else this.#replaceFirsts(index, 1, [chunk]);
  }

  /** Shares out the items of some chunks evenly among new ones, with room for `factor` times as many. Returns their number. */
  #recut(index: number, count: number, factor = 1): number {
    const old = this.#chunks.slice(index, index + count);
    const items = new Uint32Array(old.reduce((sum, chunk) => sum + chunk.size, 0));
    const size = old.reduce((filled, chunk) => filled + chunk.copy(0, items, filled, true), 0);
    const length = Math.ceil((factor * size) / newChunkSize);
    const startOf = (part: number): number => Math.floor((part * size) / length);
    const chunks = Array.from(
      { length },
      (_, part) => new Chunk(this.ordering, items.subarray(startOf(part), startOf(part + 1)), factor),
    );
    this.#replaceChunks(index, count, chunks);
    return length;
  }

  #replaceChunks(index: number, count: number, chunks: Chunk[]): void {
    this.#chunks.splice(index, count, ...chunks);
    this.#replaceFirsts(index, count, chunks);
    this.#knownStarts = this.#knownBytes = undefined;
  }

  #replaceFirsts(index: number, count: number, chunks: Chunk[]): void {
    const items = chunks.map((chunk) => chunk.itemAt(0));
    this.#firstItems.splice(index, count, ...items);
    this.#firstValues.splice(index, count, ...items.map((item) => this.ordering.value(item)));
    this.#firstKeys.splice(index, count, ...items.map((item) => this.ordering.tieKey(item)));
  }
}
