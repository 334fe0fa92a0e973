import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Boards } from '../../cluster/ranking/boards.ts';
import { BuildPermit } from '../../cluster/ranking/build-permit.ts';
import { BuildPolicy } from '../../cluster/ranking/build-policy.ts';
import { boardSpec } from '../../core/board-spec.ts';

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
});

function allowances() {
  const policy = new BuildPolicy();
  return {
    rare: policy.allowanceOf({ keyHash: 'a', role: 'read' }, 15),
    popular: policy.allowanceOf({ keyHash: 'a', role: 'read' }, 16),
    backend: policy.allowanceOf({ keyHash: 'b', role: 'app' }, 1),
  };
}

const permits = (length: number, allowance) => Array.from({ length }, () => new BuildPermit(allowance));
const sharesOf = (all: BuildPermit[]) => all.map(({ share }) => share);

test("a read key's board is built in the background, until it is popular or an app key asks for it", () => {
  const { rare, popular, backend } = allowances();
  const all = permits(5, rare);
  expect(new Set(sharesOf(all))).toEqual(new Set([0.05]));
  all[0].consider(popular);
  all[1].consider(backend);
  all[1].consider(rare);
  expect(sharesOf(all)).toEqual([1, 1, 0.05, 0.05, 0.05]);
});

test('a build does not move to an allowance that has no time left', () => {
  const { rare, backend } = allowances();
  const [permit] = permits(3, rare);
  backend.charge(3001);
  permit.consider(backend);
  expect(permit.allowance).toBe(rare);
});

test('a build that is at full speed for now moves to an app key, which keeps it so', () => {
  const { rare, backend } = allowances();
  const lone = new BuildPermit(rare);
  lone.consider(backend);
  permits(3, rare);
  expect(lone.share).toBe(1);
});

test('a build leaves an allowance whose time has run out for one that is as fast, and no slower one', () => {
  const { rare, popular, backend } = allowances();
  const permit = new BuildPermit(backend);
  backend.charge(3001);
  permits(2, rare);
  permit.consider(rare);
  expect(permit.allowance).toBe(backend);
  permit.consider(popular);
  expect(permit.allowance).toBe(popular);
});

test("many popular boards are built at full speed only in a key's first three seconds of building", () => {
  const { popular } = allowances();
  const all = permits(3, popular);
  popular.charge(2999);
  expect(sharesOf(all)).toEqual([1, 1, 1]);
  popular.charge(1);
  vi.advanceTimersByTime(3_600_000);
  expect(sharesOf(all)).toEqual([0.05, 0.05, 0.05]);
});

test("a read key's lone board is built at full speed however large, until more are asked for", () => {
  const { rare } = allowances();
  const lone = new BuildPermit(rare);
  rare.charge(2000);
  expect(sharesOf([lone, new BuildPermit(rare)])).toEqual([1, 0.05]);
  expect(sharesOf([lone, new BuildPermit(rare)])).toEqual([0.05, 0.05]);
});

test('the reads of a board that is being built count towards its popularity', () => {
  const boards = new Boards();
  const spec = boardSpec(undefined, 'rating', { sinceMs: 1 });
  const kept = boards.add('photos', spec, 14);
  expect([boards.countMiss('photos', spec), boards.countMiss('photos', spec), kept.reads]).toEqual([
    15, 16, 16,
  ]);
});

test('going round 10,000 spans makes none of them popular', () => {
  const boards = new Boards();
  const counts = Array.from({ length: 20_000 }, (_, n) =>
    boards.countMiss('photos', boardSpec(undefined, 'rating', { sinceMs: n % 10_000 })),
  );
  expect(new Set(counts)).toEqual(new Set([1]));
});

test('a key may build for three seconds, and then for a twentieth of the time', () => {
  const { rare, backend } = allowances();
  rare.charge(2999);
  const permit = new BuildPermit(rare);
  rare.charge(201);
  vi.advanceTimersByTime(3999);
  for (let refusals = 0; refusals < 200; refusals++) {
    expect([permit.share, permit.trialMs]).toEqual([0.05, 1000]);
    expect(() => new BuildPermit(rare)).toThrow('too many new boards');
  }
  expect([permit.share, permit.trialMs]).toEqual([0.01, Infinity]);
  expect(new BuildPermit(backend).share).toBe(1);

  vi.advanceTimersByTime(2000);
  expect(sharesOf([permit, new BuildPermit(rare)])).toEqual([0.05, 0.05]);
});
