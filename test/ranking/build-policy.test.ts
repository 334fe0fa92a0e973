import { expect, onTestFinished, test, vi } from 'vitest';
import { Boards } from '../../cluster/ranking/boards.ts';
import { BuildPolicy } from '../../cluster/ranking/build-policy.ts';
import { askedBy, boardSpec } from '../../core/board-spec.ts';

const visitor = { keyHash: 'a', role: 'read' } as const;
const backend = { keyHash: 'b', role: 'app' } as const;
const spanOf = (sinceMs: number, asker) => askedBy(boardSpec(undefined, 'rating', { sinceMs }), asker);
const build = async () => {};

function useClock() {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
}

test("a read key's board is built in the background, until it is popular or an app key asks for it", () => {
  const [boards, policy] = [new Boards(), new BuildPolicy()];
  policy.charge({ asker: visitor, reads: 1 }, 500);
  const shares = [1, 2].map((sinceMs) => policy.shareOf(boards.add('photos', spanOf(sinceMs, visitor), 1)));
  for (let reads = 1; reads < 15; reads++) boards.countMiss('photos', spanOf(1, visitor));
  expect(shares.map((share) => share())).toEqual([0.05, 0.05]);
  boards.countMiss('photos', spanOf(1, visitor));
  boards.countMiss('photos', spanOf(2, backend));
  expect(shares.map((share) => share())).toEqual([1, 1]);
});

test("a read key's lone board is built at full speed however large, until more are asked for", () => {
  const policy = new BuildPolicy();
  const demand = { asker: visitor, reads: 1 };
  const ask = () => void policy.admit(demand, () => new Promise(() => {}));
  ask();
  const share = policy.shareOf(demand);
  policy.charge(demand, 2000);
  ask();
  expect(share()).toBe(1);
  ask();
  expect(share()).toBe(0.05);
});

test('going round 10,000 spans makes none of them popular', () => {
  const boards = new Boards();
  const counts = Array.from({ length: 20_000 }, (_, n) =>
    boards.countMiss('photos', spanOf(n % 10_000, visitor)),
  );
  expect(new Set(counts)).toEqual(new Set([1]));
});

test('a key may build for three seconds, and then for a twentieth of the time', async () => {
  useClock();
  const policy = new BuildPolicy();
  const demand = { asker: visitor, reads: 1 };
  policy.charge(demand, 2999);
  await policy.admit(demand, build);
  policy.charge(demand, 201);
  vi.advanceTimersByTime(3999);
  for (let refusals = 0; refusals < 200; refusals++) {
    expect(policy.shareOf(demand)()).toBe(0.05);
    expect(() => policy.admit(demand, build)).toThrow('too many new boards');
  }
  expect([policy.shareOf(demand)(), policy.trialMsOf(demand)]).toEqual([0.01, Infinity]);
  await policy.admit({ asker: backend, reads: 1 }, build);

  vi.advanceTimersByTime(2000);
  await policy.admit(demand, build);
  expect([policy.shareOf(demand)(), policy.trialMsOf(demand)]).toEqual([0.05, 1000]);
});
