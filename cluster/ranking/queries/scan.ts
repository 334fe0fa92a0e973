/** What one pass can tell of items that come in no order. */
import type { Ranking } from '../../../core/standing.ts';
import { isBefore, type Ordering } from '../structures/ordering.ts';
import type { Sift } from '../view/filter.ts';
import type { Cut, Stretch } from './listing.ts';
import type { Steps } from './turns.ts';

/** One pass over some items, a block at a time. With `sift`, it may leave out what that drops, and so test fewer. */
export type Scan = (visit: (items: Uint32Array) => void, sift?: Sift) => Steps;

/** With one set to look into for each row, a block takes some 50 µs. */
export const blockSize = 4096;
/** A sample has up to twice as many. */
const sampleSize = 2048;

export function scanOf(items: Uint32Array): Scan {
  return (visit, sift) => visitItems(items, visit, sift);
}

function* visitItems(items: Uint32Array, ...[visit, sift]: Parameters<Scan>): Steps {
  for (let at = 0; at < items.length; at += blockSize) {
    const block = items.slice(at, at + blockSize);
    yield block.length;
    visit(block.subarray(0, sift?.(block, block.length)));
  }
}

export function* countBefore(scan: Scan, { value }: Ordering, cut: Cut): Steps<number> {
  let count = 0;
  yield* scan((block) => {
    for (const item of block) count += +isBefore(item, value(item), cut.value, cut.tiedBefore);
  });
  return count;
}

/** One item in `stride`, at random. Only those are put to the scan's costlier tests. */
export function* sampleOf(scan: Scan): Steps<{ items: Uint32Array; stride: number }> {
  let sample: number[] = [];
  let [stride, next] = [1, 0];
  yield* scan(
    (block) => {
      sample.push(...block);
      for (; sample.length > 2 * sampleSize; stride *= 2) sample = sample.filter(() => Math.random() < 0.5);
    },
    (block, count) => {
      let kept = 0;
      for (; next < count; next += 1 + Math.floor(Math.random() * (2 * stride - 1)))
        block[kept++] = block[next] as number;
      next -= count;
      return kept;
    },
  );
  return { items: Uint32Array.from(sample), stride };
}

export function* takeBest(scan: Scan, ordering: Ordering, stretch: Stretch): Steps<number[]> {
  const { from, isBackwards, skip, count } = stretch;
  const best = new Best(ordering, skip + count, from, isBackwards);
  yield* scan(
    (block) => best.add(block),
    (block, length) => best.sift(block, length),
  );
  return best.items.slice(skip);
}

/** The first items beyond a cut, of those that it has been given. */
class Best {
  /** In order. */
  readonly items: number[] = [];
  /** Their values, which are negated when going backwards. */
  readonly #values: number[] = [];
  readonly #ordering: Ordering;
  readonly #room: number;
  readonly #from: Cut;
  readonly #isBackwards: boolean;

  constructor(ordering: Ordering, room: number, from: Cut, isBackwards: boolean) {
    this.#ordering = ordering;
    this.#room = room;
    this.#from = from;
    this.#isBackwards = isBackwards;
  }

  /** Keeps the items that might displace the last one. */
  sift(block: Uint32Array, count: number): number {
    if (this.items.length < this.#room) return count;
    const { value, ceiling, tieKey } = this.#ordering;
    const sign = this.#isBackwards ? -1 : 1;
    const bound = this.#isBackwards ? value : (ceiling ?? value);
    const lastValue = this.#values.at(-1) as number;
    const lastKey = sign * tieKey(this.items.at(-1) as number);
    let kept = 0;
    for (let at = 0; at < count; at++) {
      const item = block[at] as number;
      const most = sign * bound(item);
      if (most > lastValue || (most === lastValue && sign * tieKey(item) <= lastKey)) block[kept++] = item;
    }
    return kept;
  }

  add(block: Uint32Array): void {
    const [items, values, from] = [this.items, this.#values, this.#from];
    for (let at = 0; at < block.length; at++) {
      const item = block[at] as number;
      const own = this.#ordering.value(item);
      const value = this.#isBackwards ? -own : own;
      if (items.length === this.#room && !this.#beats(item, value, this.#room - 1)) continue;
      if (isBefore(item, own, from.value, from.tiedBefore) !== this.#isBackwards) continue;
      let low = 0;
      let high = items.length;
      while (low < high) {
        const middle = (low + high) >>> 1;
        if (this.#beats(item, value, middle)) high = middle;
        else low = middle + 1;
      }
      if (items.length === this.#room) for (const list of [items, values]) list.pop();
      items.splice(low, 0, item);
      values.splice(low, 0, value);
    }
  }

  #beats(item: number, value: number, at: number): boolean {
    const other = this.#values[at] as number;
    return value === other
      ? this.#ordering.winsTie(item, this.items[at] as number) !== this.#isBackwards
      : value > other;
  }
}

/** A ranking that knows its counts at some values, and no others. */
export class Tally implements Ranking {
  total = 0;
  /** Distinct, and highest first. */
  readonly #values: Float64Array;
  /** For each value: how many items lie above it and below the one before, and then how many have it. */
  readonly #counts: Float64Array;
  #sums: Float64Array | undefined;

  /** It starts with the counts of `base`, or with none. */
  constructor(values: readonly number[], base?: Ranking) {
    this.#values = Float64Array.from(new Set(values.length > 0 ? values : [0]))
      .sort()
      .reverse();
    this.#counts = new Float64Array(2 * this.#values.length);
    if (!base) return;
    this.total = base.total;
    const sums = [...this.#values].flatMap((value) => [base.above(value), base.atLeast(value)]);
    this.#counts.set(sums.map((sum, at) => sum - (sums[at - 1] ?? 0)));
  }

  /** Counts the items of a scan (1), or takes them out (-1). */
  *add(scan: Scan, ordering: Ordering, sign: 1 | -1): Steps<this> {
    const counts = this.#counts;
    yield* scan((block) => this.#count(block, ordering, sign));
    let sum = 0;
    this.#sums = counts.map((count) => (sum += count));
    return this;
  }

  above(value: number): number {
    return this.#sums?.[this.#cellOf(value) - 1] as number;
  }

  atLeast(value: number): number {
    return this.#sums?.[this.#cellOf(value)] as number;
  }

  #count(block: Uint32Array, { value, ceiling }: Ordering, sign: 1 | -1): void {
    const counts = this.#counts;
    const [highest, lowest] = [this.#values[0] as number, this.#values.at(-1) as number];
    let above = 0;
    for (let at = 0; at < block.length; at++) {
      const item = block[at] as number;
      if (ceiling && ceiling(item) < lowest) continue;
      const found = value(item);
      above += +(found > highest);
      if (+(found <= highest) & +(found >= lowest)) (counts[this.#cellOf(found)] as number) += sign;
    }
    (counts[0] as number) += sign * above;
    this.total += sign * block.length;
  }

  #cellOf(value: number): number {
    const values = this.#values;
    // This search does not branch on the values, which come in no order that a processor could foresee.
    let low = 0;
    for (let left = values.length; left > 1; left -= left >>> 1)
      low += (left >>> 1) & -+((values[low + (left >>> 1)] as number) >= value);
    const found = values[low] as number;
    return 2 * low + +(found >= value) + +(found > value);
  }
}
