import { stat } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { StepRunner } from '../../cluster/ranking/step-runner.ts';

/** A runner on a clock that only the test and the jobs move. Each step of a job takes a whole turn of 2 ms. */
function startRunner(signal = new AbortController().signal) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const loop = { isBusy: false, events: 0 };
  Object.defineProperty(performance, 'nodeTiming', {
    value: {
      get uvMetricsInfo() {
        return { events: loop.isBusy ? ++loop.events : loop.events };
      },
    },
  });
  const runner = new StepRunner(signal);
  const done: string[] = [];
  function* stepsOf(name: string, count: number) {
    for (let step = 0; step < count; step++) {
      done.push(name);
      vi.advanceTimersByTime(2);
      yield;
    }
  }
  const run = (name: string, steps: number, share: number, askedAtMs = 0, payer: object = runner) =>
    runner.run({
      steps: stepsOf(name, steps),
      share: () => share,
      payer: () => payer,
      askedAtMs: () => askedAtMs,
      onWork() {},
    });
  const stepsAfter = async (ms: number) => {
    vi.advanceTimersByTime(ms);
    for (let turns = 0; turns < 20; turns++) await nextTurn();
    return done.join('');
  };
  return { loop, run, stepsAfter };
}

test("Node's count of events rises when I/O ends", async () => {
  const before = performance.nodeTiming.uvMetricsInfo.events;
  await stat('.');
  await nextTurn();
  expect(performance.nodeTiming.uvMetricsInfo.events).toBeGreaterThan(before);
});

test('a background job keeps to its share while other work comes, and takes no rest once none does', async () => {
  const { loop, run, stepsAfter } = startRunner();
  loop.isBusy = true;
  void run('a', 5, 0.05);
  expect(await stepsAfter(0)).toBe('a');
  expect(await stepsAfter(37)).toBe('a');
  expect(await stepsAfter(1)).toBe('aa');
  loop.isBusy = false;
  expect(await stepsAfter(38)).toBe('aaaaa');
});

test('an urgent job waits for no rest, and for no background job that has yet to start', async () => {
  const { loop, run, stepsAfter } = startRunner();
  loop.isBusy = true;
  void run('a', 3, 0.05);
  expect(await stepsAfter(0)).toBe('a');
  void run('b', 3, 0.05);
  void run('U', 2, 1);
  expect(await stepsAfter(0)).toBe('aaaUUb');
});

test('urgent jobs start in their order, and background jobs by share, then newest first', async () => {
  const { run, stepsAfter } = startRunner();
  const jobs = { e: 0.01, d: 0.05, A: 1, c: 0.05, B: 1 };
  await Promise.all(Object.entries(jobs).map(([name, share], askedAtMs) => run(name, 1, share, askedAtMs)));
  expect(await stepsAfter(0)).toBe('ABcde');
});

test("one payer's newer background jobs take turns with another's older ones", async () => {
  const { run, stepsAfter } = startRunner();
  const [calm, flood] = [{}, {}];
  await stepsAfter(1);
  await Promise.all([...'abWXYZ'].map((name, at) => run(name, 1, 0.05, at, at < 2 ? calm : flood)));
  expect(await stepsAfter(0)).toBe('ZbYaXW');
});

test('a background job that nobody has asked for in ten seconds is dropped, even if it has begun', async () => {
  const { loop, run, stepsAfter } = startRunner();
  loop.isBusy = true;
  const outcomes = [run('a', 3, 0.05, 0)];
  expect(await stepsAfter(0)).toBe('a');
  outcomes.push(run('b', 1, 0.05, 0), run('c', 1, 0.05, 9000));
  const settled = Promise.allSettled(outcomes);
  loop.isBusy = false;
  expect(await stepsAfter(10_000)).toBe('ac');
  expect((await settled).map(({ status }) => status)).toEqual(['rejected', 'rejected', 'fulfilled']);
});

test('a stop ends a rest, and fails every job', async () => {
  const stop = new AbortController();
  const { loop, run, stepsAfter } = startRunner(stop.signal);
  loop.isBusy = true;
  const outcomes = Promise.allSettled([run('a', 3, 0.05), run('b', 3, 0.05)]);
  expect(await stepsAfter(0)).toBe('a');
  stop.abort('stopped');
  expect(await outcomes).toEqual(Array(2).fill({ status: 'rejected', reason: 'stopped' }));
});
