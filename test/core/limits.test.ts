import { expect, onTestFinished, test, vi } from 'vitest';
import { Batcher } from '../../core/batcher.ts';
import { limits } from '../../core/limits.ts';

const echo = () => new Batcher<number, number>('The echo', async (items) => items);

function stoppedClock() {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  return clock;
}

test('as many items queue as the limit says, and twice as many again are refused', async () => {
  stoppedClock();
  const batcher = echo();
  const added = Array.from({ length: 3 * limits.queuedItems }, (_, n) =>
    batcher.add(n).catch(({ code }) => code),
  );
  const results = await Promise.all(added);
  expect(results.indexOf('overloaded')).toBe(limits.queuedItems);
  expect(new Set(results.slice(limits.queuedItems))).toEqual(new Set(['overloaded']));
});

test('an item is sent after a wait as long as the limit, and not after a longer one', async () => {
  const clock = stoppedClock();
  const batcher = echo();
  const added = [100 * limits.queuedMs, limits.queuedMs + 1, limits.queuedMs].map((waitMs) => {
    clock.mockReturnValue(-waitMs);
    return batcher.add(waitMs).catch(({ code }) => code);
  });
  clock.mockReturnValue(0);
  expect(await Promise.all(added)).toEqual(['overloaded', 'overloaded', limits.queuedMs]);
});
