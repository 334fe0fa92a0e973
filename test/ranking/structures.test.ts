import { expect, test } from 'vitest';
import { PhotoTable } from '../../cluster/ranking/structures/photo-table.ts';
import { RowSet } from '../../cluster/ranking/structures/row-set.ts';
import { SortedList } from '../../cluster/ranking/structures/sorted-list.ts';
import { UserSums } from '../../cluster/ranking/structures/user-sums.ts';
import { noUser, Users } from '../../cluster/ranking/structures/users.ts';
import { changeOf, seededRandom } from './support.ts';

test.each([1, 2])('a sorted list agrees with an array while its items move (seed %i)', (seed) => {
  const random = seededRandom(seed);
  const values = new Map<number, number>();
  const list = new SortedList({
    value: (item) => values.get(item)!,
    winsTie: (a, b) => a < b,
    tieKey: (item) => Math.floor(item / 7),
  });
  // The list fills at once, crowds into ties that span chunks, spreads out, and empties at once.
  const phases = [
    { rounds: 2, size: 4000, leaving: 0, spread: 50 },
    { rounds: 12, size: 600, leaving: 0.1, spread: 3 },
    { rounds: 400, size: 20, leaving: 0.3, spread: 1000 },
    { rounds: 1, size: 40_000, leaving: 1, spread: 1 },
    { rounds: 3, size: 5, leaving: 0, spread: 2 },
  ];
  for (const { rounds, size, leaving, spread } of phases) {
    for (let round = 0; round < rounds; round++) {
      for (let n = 0; n < size; n++) {
        const item = random(3000);
        if (values.has(item)) list.remove(item);
        values.delete(item);
        if (random(100) < 100 * leaving) continue;
        values.set(item, random(spread));
        list.insert(item);
      }
      if (round === 5) Array.from(list.makeRoom(24));
      if (round % 40 > 0 && round < rounds - 1) continue;
      const sorted = [...values.keys()].sort((a, b) => values.get(b)! - values.get(a)! || a - b);
      const inOrder = sorted.map((item) => values.get(item)!);
      for (const item of sorted.filter((_, at) => at % 23 === 0)) {
        const value = values.get(item)!;
        const [above, atLeast] = [inOrder.indexOf(value), inOrder.lastIndexOf(value) + 1];
        expect(list.tieOf(item)).toEqual({ above, size: atLeast - above });
        expect([list.above(value), list.atLeast(value)]).toEqual([above, atLeast]);
        expect(list.count(value, (other) => other < item)).toBe(sorted.indexOf(item));
      }
      const start = random(sorted.length + 2);
      expect(new Set(list.between(start, start + 900))).toEqual(new Set(sorted.slice(start, start + 900)));
      expect(list.copy(0, new Uint32Array(list.total)).join()).toBe(sorted.join());
      if (list.total > 2000) expect(list.bytes / list.total).toBeLessThan(6);
    }
  }
});

test.each([40, 3000, 1_000_000])('sets of rows below %i agree with plain sets', (bound) => {
  const random = seededRandom(bound);
  const rowsOf = (set: RowSet) => {
    const rows = [];
    const block = new Uint32Array(7);
    for (let count = 7; count === 7; rows.push(...block.subarray(0, count)))
      count = set.copy((rows.at(-1) ?? -1) + 1, block);
    expect(set.size).toBe(rows.length);
    return rows;
  };
  const sorted = (rows: Iterable<number>) => [...rows].sort((a, b) => a - b);
  const [all, allPlain] = [RowSet.dense(10), new Set<number>()];
  for (const size of [0, 30, 2000]) {
    const plain = new Set(Array.from({ length: size / 2 }, () => random(bound)));
    const set = new RowSet();
    set.addRows(Uint32Array.from(plain));
    for (let n = 0; n < size; n++) {
      const row = n % 3 ? random(bound) : ([...plain][0] ?? 0);
      expect(set.has(row)).toBe(plain.has(row));
      set.toggle(row);
      if (!plain.delete(row)) plain.add(row);
    }
    expect(rowsOf(set)).toEqual(sorted(plain));
    all.addAll(set);
    for (const row of plain) allPlain.add(row);
    expect(rowsOf(all)).toEqual(sorted(allPlain));
  }
  const even = RowSet.dense(0);
  even.addRows(Uint32Array.from({ length: bound / 4 }, (_, n) => 2 * n));
  all.narrowTo(even);
  expect(rowsOf(all)).toEqual(sorted(allPlain).filter((row) => row % 2 === 0 && row < bound / 2));
});

test('a user with a short name takes under 36 bytes, and is forgotten with their last photo', () => {
  const users = new Users();
  const names = Array.from({ length: 100_000 }, (_, n) => (n % 100 ? `user-${n}` : `\ufeff猫😀${n}`));
  const numbers = names.map((name) => users.addPhoto(name, 0));
  expect(users.bytes / names.length).toBeLessThan(36);
  expect(names.every((name, n) => users.find(name) === numbers[n] && users.name(numbers[n]) === name)).toBe(
    true,
  );

  users.addPhoto('user-2', 0);
  for (const n of [1, 2, 3]) users.removePhoto(numbers[n]);
  users.addPhoto('user-3', 0);
  users.forgetEmptiedBefore(Infinity);
  expect([1, 2, 3].map((n) => users.find(names[n]))).toEqual([noUser, numbers[2], numbers[3]]);
  expect(users.name(numbers[1])).toBe('\0'.repeat(6));
});

test("a photographer's rating is exact where rating × votes adds up to more than a double holds", () => {
  const table = new PhotoTable();
  const sums = new UserSums(table);
  const store = (id: number, rating: number, votes: number) =>
    table.store(id, changeOf(id, { rating, votes }));
  const item = sums.add(store(1, -30_001, 1), 1);
  const rows = Array.from({ length: 198 }, (_, n) => store(2 + n, 99_999 - (n % 2), 2 ** 31 - 1));
  for (const row of rows) sums.add(row, 1);
  // The one low vote puts the mean a hair below the half.
  expect(sums.rating(item)).toBe(99_998);
  for (const row of rows) sums.add(row, -1);
  expect([sums.rating(item), sums.votes(item), sums.photos(item)]).toEqual([-30_001, 1, 1]);
  sums.add(store(200, -30_002, 1), 1);
  expect(sums.rating(item)).toBe(-30_001);
});
