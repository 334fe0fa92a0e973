import { expect, test } from 'vitest';
import { Batcher } from '../../core/batcher.ts';

test('a batch is filled up to its size, in order, and an item that is too large goes alone', async () => {
  const batches: number[][] = [];
  const double = async (items: number[]) => {
    batches.push(items);
    return items.map((item) => 2 * item);
  };
  const batcher = new Batcher('Doubling', double, 10, (item) => item);
  expect(await Promise.all([4, 6, 1, 25, 3, 3].map((item) => batcher.add(item)))).toEqual([
    8, 12, 2, 50, 6, 6,
  ]);
  expect(batches).toEqual([[4, 6], [1], [25], [3, 3]]);
});
