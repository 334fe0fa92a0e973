import { Writable } from 'node:stream';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Progress } from '../../cli/progress.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function screen(isTTY) {
  const stream = new Writable({
    write(chunk, _encoding, done) {
      stream.text += chunk;
      done();
    },
  });
  return Object.assign(stream, { text: '', isTTY, columns: 120 });
}

test('a log gets an occasional plain line with the time left', () => {
  const stream = screen(false);
  const progress = new Progress('Moving', { unit: 'slots', total: 4000, stream });
  progress.update(0);
  progress.update(1000, { detail: 'to shard-3' });
  vi.advanceTimersByTime(5000);
  progress.stop();
  vi.advanceTimersByTime(60_000);
  expect(stream.text).toBe('Moving: 25%, 1,000 of 4,000 slots, to shard-3, 15 s left\n');
});

test('a quick job writes nothing to a log', async () => {
  const stream = screen(false);
  await Progress.during('Checking', { unit: 'rows', stream }, async (progress) => progress.advance(3));
  vi.advanceTimersByTime(60_000);
  expect(stream.text).toBe('');
});

test('a terminal gets a bar that ends on the last count', () => {
  const stream = screen(true);
  const progress = new Progress('Reading', { unit: 'bytes', total: 8e6, stream });
  progress.update(4e6);
  progress.stop();
  expect(stream.text).toContain('Reading: ██████████░░░░░░░░░░ 50%, 4 of 8 MB');
});
