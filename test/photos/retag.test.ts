import { expect, vi } from 'vitest';
import { taggedWithHidden } from '../../cluster/contests/tagged-photos.ts';
import { mergeTag } from '../../cluster/tags/retag.ts';
import { slotCount } from '../../core/hash.ts';
import { limits } from '../../core/limits.ts';
import { formatPhotoId, parsePhotoId, photoId } from '../../core/photo-id.ts';
import { SortedIds } from '../../core/sorted-ids.ts';
import { retagPhotos } from '../../shard-db/photos/tags.ts';
import { startCluster } from '../support/cluster.ts';
import { contestAt, farOff, figuresOf } from '../support/contests.ts';
import { test } from '../support/fixtures.ts';
import { before, cleanUp, readyToMove, runMover } from '../support/moves.ts';
import { expectClean } from '../support/repair.ts';

const merge = (api, tag, into) => api.ok('POST', `/v1/tags/${tag}/merge`, { into });
const resultOf = ({ cluster }, { id }) => cluster.tasks.own.resultOf(id);
const tagsOf = (api, photos) =>
  Promise.all(photos.map(async ({ id }) => (await api.ok('GET', `/v1/photos/${id}`)).tags));
const directory = async (api) =>
  (await api.all('/v1/tags?fresh=true')).map(({ tag, photos }) => `${tag} ${photos}`);
const fillers = Array.from({ length: limits.tagsPerPhoto - 1 }, (_, n) => `filler-${n}`);

test('a merge reaches hidden, full and frozen photos, and those that have both tags', async ({
  api,
  site,
}) => {
  const cup = contestAt(api, 'cup');
  const given = [['a', 'see', 'z'], ['sea', 'see'], ['see'], ['see', ...fillers], ['cup', 'see'], ['a']];
  const photos = await Promise.all(given.map((tags) => api.addPhoto({ tags, base: { rating: 4 } })));
  await api.ok('PATCH', `/v1/photos/${photos[2].id}`, { hidden: true });
  await cup.close();
  const results = await cup.results();
  expect(await api.all('/v1/top?tag=sea&fresh=true')).toHaveLength(1);

  const task = await merge(site.as('app'), 'See', ' SEA');
  expect(await resultOf(site, task)).toEqual({ photos: 5 });
  expect(await site.as('app').ok('GET', `/v1/tasks/${task.id}`)).toMatchObject({ status: 'done' });
  expect(await tagsOf(api, photos)).toEqual(
    given.map((tags) => [...new Set(tags.map((tag) => (tag === 'see' ? 'sea' : tag)))]),
  );
  expect(await api.all('/v1/top?tag=sea&fresh=true')).toHaveLength(4);
  expect(await api.all('/v1/top?tag=see')).toEqual([]);
  expect((await directory(api)).filter((line) => line.startsWith('se'))).toEqual(['sea 4']);
  expect(await cup.results()).toEqual(results);
  await expectClean(site);

  const refusals = [
    ['cup', 'sea'],
    ['sea', 'cup'],
    ['sea', 'Sea'],
    ['sea', ' '],
  ].map(async ([tag, into]) => (await api.post(`/v1/tags/${tag}/merge`, { into })).status);
  expect(await Promise.all(refusals)).toEqual([409, 409, 400, 400]);
});

test("a small tag's photos are looked up, hidden ones too, and a scan does as well when no worker can name them", async () => {
  const site = await startCluster({ worker: false });
  const { api, cluster } = site;
  const photos = await Promise.all(['a', 'a', 'a', 'z'].map((tag) => api.addPhoto({ tags: [tag] })));
  await api.ok('PATCH', `/v1/photos/${photos[0].id}`, { hidden: true });
  const retag = (tag, into, tagged?) =>
    cluster.topology.onParts(({ shard, slots }) =>
      retagPhotos(shard, slots[0], photoId(slots[0].from, 0), tag, into, tagged),
    );
  expect(await taggedWithHidden(cluster, ['a'])).toBeUndefined();
  await retag('a', 'b');

  await site.addWorker();
  const found = await vi.waitUntil(() => taggedWithHidden(cluster, ['b']), { timeout: 30_000 });
  const tagged = [...new Set(found.within({ from: 0, to: slotCount }))];
  expect(tagged.map(formatPhotoId).sort()).toEqual(
    photos
      .slice(0, 3)
      .map(({ id }) => id)
      .sort(),
  );
  await retag('b', 'c', new SortedIds([tagged.filter((id) => formatPhotoId(id) !== photos[1].id)]));
  expect(await tagsOf(api, photos)).toEqual([['c'], ['b'], ['c'], ['z']]);
});

test('deleting a closed contest leaves nothing of it, and its name can be used again', async ({
  api,
  site,
}) => {
  const [cup, other] = [contestAt(api, 'cup'), contestAt(api, 'other')];
  for (const contest of [cup, other]) await contest.set({ ownVotes: true, blind: true, closesAt: farOff });
  const photos = [await cup.enter('alice', { tags: ['cup', 'other'] }), await cup.enter('bob')];
  for (const photo of photos) await cup.vote(photo, 'carol', 5);
  await other.vote(photos[0], 'carol', 3);
  await api.vote(photos[0], 'carol', 2);
  await cup.close();
  expect(await cup.results()).toHaveLength(2);
  await api.ok('PATCH', `/v1/photos/${photos[1].id}`, { hidden: true });

  expect((await site.as('app').delete(cup.path)).status).toBe(403);
  expect(await resultOf(site, await api.ok('DELETE', cup.path))).toEqual({ photos: 2 });
  expect(await tagsOf(api, photos)).toEqual([['other'], []]);
  expect(await directory(api)).toEqual(['other 1']);
  expect((await api.get(`${cup.path}/results`)).status).toBe(409);
  expect((await api.all('/v1/users/carol/votes')).map(({ score }) => score).sort()).toEqual([2, 3]);
  for (const shard of site.shards)
    for (const table of ['results', 'result_rows', 'closing_standings'])
      expect(await shard.query(`select from rankshard.${table}`), table).toEqual([]);
  await expectClean(site);

  await cup.set({ ownVotes: true });
  await api.ok('PUT', `/v1/photos/${photos[0].id}/tags/cup`);
  await cup.vote(photos[0], 'dana', 1);
  await cup.close();
  expect(figuresOf(await cup.results())).toEqual(['1. alice 1 from 1']);
});

test('tasks that share a tag run in order, and one stops if its tag has become a contest', async () => {
  const site = await startCluster({ worker: false });
  const { api } = site;
  const photos = await Promise.all(['a', 'b', 'x'].map((tag) => api.addPhoto({ tags: [tag] })));
  await merge(api, 'a', 'b');
  const [chained, stopped] = [await merge(api, 'b', 'c'), await merge(api, 'x', 'cup')];
  await contestAt(api, 'cup').set({ entriesPerUser: 1 });
  await site.addWorker();
  expect(await resultOf(site, chained)).toEqual({ photos: 2 });
  await expect(resultOf(site, stopped)).rejects.toThrow('"cup" is a contest');
  const piece = site.cluster.topology.onParts(({ shard, slots }) =>
    retagPhotos(shard, slots[0], 0, 'x', 'cup'),
  );
  await expect(piece).rejects.toThrow('"cup" has become a contest');
  expect(await tagsOf(api, photos)).toEqual([['c'], ['c'], ['x']]);
});

test('a merge that a move cuts short resumes on the new owner, and misses no photo', async ({
  api,
  site,
}) => {
  const { mover } = await readyToMove(site);
  const tags = ['old', ...fillers];
  await api.ok(
    'POST',
    '/v1/photos',
    Array.from({ length: 120 }, (_, n) => ({ user: `owner-${n}`, tags })),
  );
  const [worker, task] = [await site.open(), { id: 1, content: { tag: 'old', into: 'new' }, progress: null }];
  const report = async (progress) => void Object.assign(task, { progress });
  const attempt = (signal) => mergeTag(worker)({ task, signal, report });

  await runMover(
    mover,
    before('fence_slots', () => expect(attempt(AbortSignal.abort())).rejects.toThrow('abort')),
  );
  expect(task.progress.photos).toBeGreaterThan(0);
  expect(task.progress.photos).toBeLessThan(120);
  await cleanUp(mover);
  expect(await attempt(new AbortController().signal)).toEqual({ photos: 120 });
  expect((await directory(api)).filter((line) => /^(old|new) /.test(line))).toEqual(['new 120']);
  await expectClean(site);
});

test('a merge goes on past a piece in which the photos have lost the tag meanwhile', async () => {
  const { api, cluster } = await startCluster({ shards: 1, worker: false });
  const photo = await api.addPhoto({ tags: ['old'] });
  const tagged = new SortedIds([Array.from({ length: 700 }, (_, n) => n + 1), [parsePhotoId(photo.id)]]);
  const { shard, slots } = cluster.topology.parts[0];
  const first = await retagPhotos(shard, slots[0], 0, 'old', 'new', tagged);
  expect(first).toEqual({ photos: 0, last: 500 });
  expect(await retagPhotos(shard, slots[0], first.last, 'old', 'new', tagged)).toEqual({
    photos: 1,
    last: null,
  });
});
