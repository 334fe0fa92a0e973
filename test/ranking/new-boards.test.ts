import { expect, vi } from 'vitest';
import { StepRunner } from '../../cluster/ranking/step-runner.ts';
import type { Api } from '../support/api.ts';
import { test } from '../support/fixtures.ts';

const statusesOf = (replies: { status: number }[]) => new Set(replies.map(({ status }) => status));
const times = <Result>(length: number, call: (n: number) => Promise<Result>) =>
  Promise.all(Array.from({ length }, (_, n) => call(n)));

/** Sends requests for new boards, whose builds do not start until `resume`. Later builds run as usual. */
async function stallBuilds(api: Api, count: number, query = '') {
  await api.ok('GET', '/v1/top');
  let resume = () => {};
  const resumed = new Promise<void>((resolve) => {
    resume = resolve;
  });
  const { run } = StepRunner.prototype;
  const spy = vi.spyOn(StepRunner.prototype, 'run').mockImplementation(async function (job) {
    await resumed;
    return run.call(this, job);
  });
  const replies = times(count, (n) => api.get(`/v1/top?since=${100 + n}d${query}`));
  const { calls } = spy.mock;
  await expect
    .poll(() => calls.length)
    .toBe(count)
    .finally(() => spy.mockRestore());
  return { replies, resume, jobs: calls.map(([job]) => job) };
}

test('endless different spans leave few boards behind, and the one in use stays', async ({
  api,
  site,
  cluster,
}) => {
  await api.ok(
    'POST',
    '/v1/photos',
    Array.from({ length: 1000 }, (_, user) => ({ user, base: { rating: 3 } })),
  );
  const reader = site.as('read');
  for (let reads = 0; reads < 20; reads++) await reader.ok('GET', '/v1/top?brief=true&since=7d');
  const kept = () => cluster.view.state.boards.all;
  const inUse = kept().find(({ spec }) => spec.ageMs);

  const replies = await times(300, (n) => reader.get(`/v1/top?brief=true&limit=1&since=${n + 9}d`));
  expect([...statusesOf(replies)].filter((status) => status !== 503)).toEqual([200]);
  await expect.poll(() => kept().length, { timeout: 10_000 }).toBeLessThan(30);
  expect(kept()).toContain(inUse);
});

test('a key that asks for too many new boards crowds out only its own rare ones', async ({ api, site }) => {
  await api.addPhotosRated(5);
  const flooder = site.as('read');
  const other = api.withKey((await site.run('key', 'create', '--role', 'read')).stdout);
  const { replies, resume, jobs } = await stallBuilds(flooder, 64);
  expect(new Set(jobs.map((job) => job.share()))).toEqual(new Set([0.05]));

  expect((await flooder.get('/v1/users?since=1d')).body).toMatchObject({
    status: 503,
    detail: expect.stringContaining('too many new boards'),
  });
  for (const path of ['/v1/top?since=2d', '/v1/latest?since=3d'])
    expect((await other.ok('GET', path)).items).toHaveLength(1);
  const statuses = [];
  for (let reads = 0; reads < 16; reads++) statuses.push((await flooder.get('/v1/top?since=4d')).status);
  expect(statuses).toEqual([...Array(15).fill(503), 200]);
  resume();
  await replies;
});

test('builds that wait are refused once their key has used up its time', async ({ api }) => {
  await api.addPhotosRated(5);
  const { replies, resume, jobs } = await stallBuilds(api, 2);
  expect(jobs.map((job) => job.share())).toEqual([1, 1]);
  jobs[0].onWork(4000);
  resume();
  expect(statusesOf(await replies)).toEqual(new Set([503]));
});

test('a waiting build speeds up when an app key asks for its board, and frees its place', async ({
  api,
  site,
}) => {
  await api.addPhotosRated(5);
  const flooder = site.as('read');
  const { replies, resume, jobs } = await stallBuilds(flooder, 64);
  const waiting = api.get('/v1/top?since=100d');
  await expect.poll(() => jobs.filter((job) => job.share() === 1).length).toBe(1);
  expect((await flooder.get('/v1/top?since=1d')).status).toBe(200);
  resume();
  expect(statusesOf([await waiting, ...(await replies)])).toEqual(new Set([200]));

  const again = await stallBuilds(flooder, 64, '&sort=votes');
  expect((await flooder.get('/v1/top?since=2d')).status).toBe(503);
  again.resume();
  await again.replies;
});

test('large pages that wait for their boards leave the room for replies to others', async ({ api, site }) => {
  await api.addPhotosRated(5);
  const { replies, resume } = await stallBuilds(site.as('read'), 10, '&limit=1000');
  expect((await api.ok('GET', '/v1/top?limit=1000')).items).toHaveLength(1);
  resume();
  expect(statusesOf(await replies)).toEqual(new Set([200]));
});
