import fc from 'fast-check';
import { expect, test } from 'vitest';
import { radixSort } from '../../cluster/ranking/radix-sort.ts';
import { SortedList } from '../../cluster/ranking/sorted-list.ts';
import { finish, seededRandom } from './support.ts';

test.each([1, 2, 3])('a sorted list agrees with an array while it grows and shrinks (seed %i)', (seed) => {
  const random = seededRandom(seed);
  // The first ties span whole chunks, and the last are of one item.
  const value = (item) => -Math.floor(item < 3000 ? item / 1500 : item < 5000 ? item / 20 : item);
  const list = new SortedList({ value, winsTie: (a, b) => a < b, tieKey: (item) => Math.floor(item / 700) });
  const plain = new Set<number>();
  for (const insertShare of [0.9, 0.5, 0.02, 0.9, 0]) {
    for (let step = 0; step < 30_000; step++) {
      const item = random(6000);
      if (random(1000) >= insertShare * 1000) {
        list.remove(item);
        plain.delete(item);
      } else if (!plain.has(item)) {
        list.insert(item);
        plain.add(item);
      }
      if (step % 2500 !== 0) continue;
      const values = [...plain].map(value);
      const tieAt = (wanted) => ({
        above: values.filter((other) => other > wanted).length,
        size: values.filter((other) => other === wanted).length,
      });
      // These come first, while the chunks still have unsorted items.
      for (const asked of [item, ...Array.from({ length: 20 }, () => random(6000))]) {
        const isHere = plain.has(asked);
        expect(list.has(asked)).toBe(isHere);
        const tie = list.tieOf(asked, value(asked), isHere && asked % 2 === 0);
        expect(tie).toEqual(isHere ? tieAt(value(asked)) : undefined);
      }
      const sorted = [...plain].sort((a, b) => a - b);
      const start = random(sorted.length + 2);
      expect([...list.slice(0, Infinity)].join()).toBe(sorted.join());
      expect([...list.slice(start, start + 20)]).toEqual(sorted.slice(start, start + 20));
      expect(list.positionOf(item)).toBe(sorted.indexOf(item));
      expect(list.count(value(item), (other) => other < item)).toBe(
        sorted.filter((other) => other < item).length,
      );
      for (const wanted of [value(item), value(random(6000)), value(5000 + random(1000)), 1, -7000]) {
        const { above, size } = tieAt(wanted);
        expect([list.count(wanted, false), list.count(wanted, true)]).toEqual([above, above + size]);
      }
    }
    if (list.size > 2000) expect(list.bytes / list.size).toBeLessThan(6);
  }
});

test.each([1, 2])(
  'a sorted list takes changes in bulk, whose items have moved on since (seed %i)',
  (seed) => {
    const random = seededRandom(seed);
    const values = new Map<number, number>();
    const key = (item) => Math.floor(item / 7);
    const list = new SortedList({
      value: (item) => values.get(item)!,
      winsTie: (a, b) => a < b,
      tieKey: key,
    });
    // The list fills at once, crowds into a few ties, spreads out, and empties at once.
    const phases = [
      { rounds: 2, size: 4000, leaving: 0, spread: 50 },
      { rounds: 12, size: 600, leaving: 0.1, spread: 3 },
      { rounds: 200, size: 20, leaving: 0.3, spread: 1000 },
      { rounds: 1, size: 40_000, leaving: 1, spread: 1 },
      { rounds: 3, size: 5, leaving: 0, spread: 2 },
    ];
    for (const { rounds, size, leaving, spread } of phases) {
      for (let round = 0; round < rounds; round++) {
        const changes = [];
        const areHere = random(2) === 0;
        for (let n = 0; n < size; n++) {
          const item = random(3000);
          if (values.has(item) || !areHere)
            changes.push({ item, value: values.get(item) ?? 0, key: key(item), sign: -1 });
          values.delete(item);
          if (random(100) < 100 * leaving) continue;
          values.set(item, random(spread));
          changes.push({ item, value: values.get(item), key: key(item), sign: 1 });
        }
        list.change(changes, areHere);
        if (round % 40 > 0 && round < rounds - 1) continue;
        const sorted = [...values.keys()].sort((a, b) => values.get(b)! - values.get(a)! || a - b);
        const inOrder = sorted.map((item) => values.get(item)!);
        const tieAt = (value) => {
          const above = inOrder.indexOf(value);
          return { above, size: inOrder.lastIndexOf(value) + 1 - above };
        };
        const some = sorted.filter((_, at) => at % 23 === 0);
        expect(some.map((item) => list.tieOf(item, values.get(item)!, true))).toEqual(
          some.map((item) => tieAt(values.get(item))),
        );
        expect([list.size, list.slice(0, Infinity).join()]).toEqual([sorted.length, sorted.join()]);
      }
    }
  },
);

test('the radix sort orders any doubles, and keeps equal ones in their order', () => {
  const key = fc.oneof(
    fc.double({ noNaN: true, min: -1e300, max: 1e300 }),
    fc.integer({ min: -3, max: 3 }),
    fc.constant(-0),
  );
  const check = (keys: number[]) => {
    const items = Uint32Array.from(keys.keys());
    const expected = [...items].sort((a, b) => keys[a]! - keys[b]!);
    const sorted = finish(radixSort(items, (item) => keys[item]!));
    expect(sorted.items.join()).toBe(expected.join());
    expect(sorted.keys.join()).toBe(expected.map((item) => keys[item]).join());
  };
  fc.assert(fc.property(fc.array(key, { size: 'medium' }), check), { seed: 1, numRuns: 50 });
  check(fc.sample(key, { seed: 1, numRuns: 31_000 }));
});
