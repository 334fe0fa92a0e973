import { expect, test } from 'vitest';
import { bottom, top } from '../../cluster/ranking/queries/listing.ts';
import { type Scan, scanOf } from '../../cluster/ranking/queries/scan.ts';
import { ScanListing } from '../../cluster/ranking/queries/scan-listing.ts';
import type { Steps } from '../../cluster/ranking/queries/turns.ts';
import { seededRandom } from './support.ts';

const size = 60_000;

function finish<Result>(steps: Steps<Result>): Result {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

/** Items with so many different values, and a listing of them that counts its passes. */
function itemsWith(valueCount: number, seed: number) {
  const random = seededRandom(seed);
  const values = Array.from({ length: size }, () => random(valueCount));
  const ordering = {
    value: (item) => values[item],
    ceiling: (item) => values[item] + 1,
    winsTie: (a, b) => a < b,
    tieKey: (item) => item >> 4,
  };
  const items = Uint32Array.from(values.keys());
  const sorted = [...items].sort((a, b) => values[b] - values[a] || a - b);
  const cutAt = (at: number) => ({ value: values[sorted[at]], tiedBefore: (item) => item < sorted[at] });
  function listing(firstSees = items) {
    const passes = { count: 0 };
    const scan: Scan = (visit, sift) => scanOf(passes.count++ === 0 ? firstSees : items)(visit, sift);
    return { passes, listing: new ScanListing(scan, size, ordering) };
  }
  return { random, values, sorted, cutAt, listing };
}

test.each([1, 7, 1e6])(
  'with %i values, every stretch and its ranks agree with a plain sort',
  (valueCount) => {
    const { random, values, sorted, cutAt, listing: newListing } = itemsWith(valueCount, valueCount);
    for (let round = 0; round < 40; round++) {
      const { listing } = newListing();
      const position = [0, size, 3, size - 3, random(size), random(size)][random(6)];
      const from = position === 0 ? top : position === size ? bottom : cutAt(position);
      for (const isBackwards of [false, true]) {
        const skip = [0, random(size), random(2 * size)][random(3)];
        const count = round === 0 ? 5000 : 1 + random(30);
        const beyond = isBackwards ? sorted.slice(0, position).reverse() : sorted.slice(position);
        const taken = finish(listing.take({ from, isBackwards, skip, count }));
        expect(taken).toEqual(beyond.slice(skip, skip + count));

        const value = values[taken[0] ?? 0];
        const ranking = finish(listing.count([value]));
        expect([ranking.above(value), ranking.atLeast(value), ranking.total]).toEqual([
          values.filter((other) => other > value).length,
          values.filter((other) => other >= value).length,
          size,
        ]);
      }
    }
  },
);

test('a window and its ranks take a sample and one pass', () => {
  const { values, sorted, cutAt, listing: newListing } = itemsWith(100, 1);
  const passes = Array.from({ length: 9 }, () => {
    const { passes, listing } = newListing();
    for (const isBackwards of [false, true])
      finish(listing.take({ from: cutAt(30_000), isBackwards, skip: 0, count: 20 }));
    finish(listing.count([values[sorted[29_980]]]));
    return passes.count;
  });
  expect(Math.min(...passes)).toBe(2);
});

test('a sample that misleads costs more passes, and changes no answer', () => {
  const { sorted, listing: newListing } = itemsWith(100, 2);
  const { passes, listing } = newListing(Uint32Array.from(sorted.slice(40_000)));
  const taken = finish(listing.take({ from: top, isBackwards: false, skip: 10_000, count: 20 }));
  expect(taken).toEqual(sorted.slice(10_000, 10_020));
  expect(passes.count).toBeGreaterThan(2);
});
