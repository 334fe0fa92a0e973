import { setTimeout as sleep } from 'node:timers/promises';
import { median } from './statistics.ts';

export async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Takes one sample after another, for some seconds. */
export async function sampleFor(seconds: number, sample: () => Promise<number>): Promise<number[]> {
  const samples: number[] = [];
  const end = performance.now() + seconds * 1000;
  while (performance.now() < end) samples.push(await sample());
  return samples;
}

/**
 * Starts `probe` a hundred times a second while `work` runs, and returns each one's latency in milliseconds.
 * A slow probe does not hold back the next, so a stall weighs as much as it would on users.
 */
export async function latenciesDuring(
  work: Promise<unknown>,
  probe: () => Promise<unknown>,
): Promise<number[]> {
  const probes: Promise<number>[] = [];
  const ended = Promise.allSettled([work]);
  do {
    const latency = secondsFor(probe).then((seconds) => seconds * 1000);
    latency.catch(() => {}); // Reported below, once the work has ended.
    probes.push(latency);
  } while (!(await Promise.race([ended, sleep(10)])));
  await work;
  return Promise.all(probes);
}

/** The median milliseconds from sending a write to the reply of a long poll that was waiting for it. */
export async function wakeUpMs(
  seconds: number,
  poll: () => Promise<{ items: unknown[] }>,
  write: () => Promise<unknown>,
): Promise<number> {
  const samples = await sampleFor(seconds, async () => {
    const polled = poll().then(({ items }) => ({ items, at: performance.now() }));
    // Long enough for the poll to be waiting, and uneven, so as not to fall in step with a timer.
    const written = sleep(20 + 50 * Math.random()).then(async () => {
      const at = performance.now();
      await write();
      return at;
    });
    const [{ items, at }, writtenAt] = await Promise.all([polled, written]);
    if (items.length !== 1 || at < writtenAt)
      throw new Error('A long poll did not return the write that it awaited.');
    return at - writtenAt;
  });
  return median(samples);
}
