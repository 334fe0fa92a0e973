import { expect, test, vi } from 'vitest';
import { parsePhotoId } from '../../core/photo-id.ts';
import { readRepairs } from '../../index-db/repair/checks.ts';
import { createKey } from '../../index-db/topology/keys.ts';
import { functions } from '../../postgres/sql-files.ts';
import { Api } from '../support/api.ts';
import { startCluster, type TestCluster } from '../support/cluster.ts';
import { emptyDatabase } from '../support/databases.ts';
import { addReader } from '../support/reader.ts';
import { addGallery, backUp, expectClean, inspect, lose } from '../support/repair.ts';

const patience = { timeout: 60_000, interval: 50 };

/** Waits until a healing with one of these causes has begun and ended. */
async function healed(site: TestCluster, ...causes: string[]) {
  await vi.waitFor(async () => {
    expect((await readRepairs(site.index)).map(({ what }) => what)).toContainEqual(expect.toBeOneOf(causes));
    await site.api.ok('GET', '/v1/top?fresh=true');
  }, patience);
  await expectClean(site);
}

/** Gives slots c000–ffff from shard 2 to shard 1, as a move of no rows would. */
async function handOver({ index, shards: [first, second] }: TestCluster) {
  await second!.query(`update rankshard.owned_slots set slots = '[32768,49152)'`);
  await first!.query(`insert into rankshard.owned_slots (slots, epoch, board_batch, board_token)
    select '[49152,65536)', 7, board_batch, board_token from rankshard.owned_slots`);
  await index.query(`select ${functions}.announce_topology();
    update rankshard.slot_map set slots = '[32768,49152)' where shard = 2;
    insert into rankshard.slot_map values ('[49152,65536)', 1, 7)`);
}

test.for(['still hold', 'no longer hold'])(
  'an old copy of the index heals itself, when the outboxes %s its checkpoints',
  async (outboxes) => {
    const site = await startCluster();
    const { api } = site;
    const photos = await addGallery(api, 6);
    const reader = await addReader(api, 'r');
    await site.settle();
    const restore = await backUp(site.index);

    await api.vote(photos[0], 'bob', 1);
    await api.delete(`/v1/photos/${photos[1].id}`);
    const late = await api.addPhoto({ base: { rating: 5 }, tags: ['all'] });
    await api.ok('PATCH', '/v1/admin/config', { 'votes.perMinute': 999 });
    await api.ok('PUT', '/v1/tags/even', { closesAt: '2099-01-01T00:00:00Z' });
    await site.settle();
    for (const shard of outboxes === 'still hold' ? [] : site.shards) {
      await shard.query(`delete from rankshard.outbox where position < ${functions}.outbox_end()`);
    }
    await restore();

    await healed(site, 'index_restored');
    for (const tag of [undefined, 'all'])
      expect(await api.ranksOf([late, photos[2], photos[0]], tag)).toEqual([1, 2, 6]);
    expect((await api.get(`${reader.path}/records`)).status).toBe(410);
    expect(await api.ok('GET', '/v1/admin/config')).toMatchObject({ 'votes.perMinute': 999 });
    expect(await api.ok('GET', '/v1/tags/even')).toMatchObject({
      photos: 3,
      closesAt: '2099-01-01T00:00:00.000Z',
    });
  },
);

test('an old copy of a shard fails fresh reads until it is healed, and gives out no id twice', async () => {
  const site = await startCluster({ worker: false });
  const { api } = site;
  const worker = await site.addWorker();
  // Alice is on the second shard.
  const add = (rating: number) => api.addPhoto({ user: 'alice', base: { rating }, tags: ['all', 'even'] });
  const kept = await add(2);
  const reader = await addReader(api, 'r');
  await site.settle();
  const restore = await backUp(site.shards[1]!);

  const lost = await Promise.all(Array.from({ length: 30 }, () => add(5)));
  await api.vote(kept, 'bob', 5);
  const other = await api.addPhoto({ user: 'user-on-1', base: { rating: 3 }, tags: ['all', 'even'] });
  expect(parsePhotoId(other.id)).toBeLessThan(2 ** 47);
  await api.ok('PUT', '/v1/tags/shut', { closesAt: '2020-01-01T00:00:00Z' });
  await site.settle();
  await worker.stop();
  await restore();

  await vi.waitFor(
    async () => expect((await api.get('/v1/top?fresh=true')).body.code).toBe('rewound'),
    patience,
  );
  await site.addWorker();
  await healed(site, 'shard_restored');
  for (const tag of [undefined, 'all', 'even']) expect(await api.ranksOf([other, kept], tag)).toEqual([1, 2]);
  expect((await api.get(`/v1/photos/${lost[0].id}/rank`)).status).toBe(404);
  expect((await api.get(`${reader.path}/records`)).status).toBe(410);
  expect((await api.post('/v1/photos', { user: 'alice', tags: ['shut'] })).status).toBe(409);
  expect(parsePhotoId((await add(1)).id)).toBeGreaterThan(
    Math.max(...lost.map(({ id }) => parsePhotoId(id))),
  );
});

test.for([
  ['the index', 'index_restored', ({ index }: TestCluster) => index],
  ['the shard that gave them', 'shard_restored', ({ shards }: TestCluster) => shards[1]!],
  ['the shard that took them', 'shard_restored', ({ shards }: TestCluster) => shards[0]!],
] as const)('slots keep their new owner when %s goes back to before their move', async ([, cause, pick]) => {
  const site = await startCluster();
  const restore = await backUp(pick(site));
  await handOver(site);
  await addGallery(site.api, 12);
  await site.settle();
  await restore();

  // The dispute over the slots may be noticed before the restore is.
  await healed(site, cause, 'slots_disputed');
  const { shards } = await site.api.ok('GET', '/v1/admin/status');
  expect(shards.map(({ slots }: { slots: number }) => slots)).toEqual([49_152, 16_384]);
  expect((await site.api.addPhoto({ user: 'hello' })).id).toMatch(/^fa47-/);
});

test('boards that the feed has left behind are rebuilt, at no cost to readers', async () => {
  const site = await startCluster({ worker: false });
  const worker = await site.addWorker();
  const photos = await addGallery(site.api, 4);
  await site.settle();
  await worker.stop();
  const reader = await addReader(site.api, 'r');
  for (const shard of site.shards) {
    await shard.query(
      'delete from rankshard.tag_entries; update rankshard.owned_slots set board_batch = 0, board_token = 0',
    );
  }
  await site.index.query('delete from rankshard.feed where batch = 0');
  await site.addWorker();

  await healed(site, 'boards_behind');
  expect(await site.api.ranksOf(photos, 'all')).toEqual([1, 2, 3, 4]);
  expect(await reader.read()).toEqual([]);
});

test('recover makes a new index from the shards, under a running proxy', async () => {
  const site = await startCluster();
  const photos = await addGallery(site.api, 6);
  expect((await site.run('config', 'set', 'prior.votes', '1')).exitCode).toBe(0);
  const top = await site.api.ok('GET', '/v1/top?fresh=true');
  await lose(site.index);

  const [first, second] = site.shards.map(({ url }) => url) as [string, string];
  const partial = await site.run('recover', '--shard', first);
  expect(partial).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('has slots 8000–ffff') });
  expect((await site.run('recover', '--shard', second, first)).exitCode).toBe(0);

  const api = new Api(site.api.url, await createKey(site.index, 'admin'));
  await vi.waitFor(async () => expect(await api.ok('GET', '/v1/top?fresh=true')).toEqual(top), patience);
  await expectClean({ ...site, api });
  expect(await api.ok('GET', '/v1/admin/config')).toMatchObject({ 'prior.votes': 1 });
  await api.vote(photos[0], 'bob', 1);
  expect(await api.ranksOf([photos[0]], 'all')).toEqual([6]);
});

test('recover can give up a shard that is lost for good', async () => {
  const site = await startCluster();
  const photos = await addGallery(site.api, 12);
  const kept = photos.filter(({ id }) => id < '8');
  await site.settle();
  await site.stopProxy();
  await lose(site.shards[1]!);

  expect((await site.run('recover', '--allow-missing', '--shard', site.shards[0]!.url)).exitCode).toBe(0);
  const { api, cluster } = await site.addProxy({ worker: true });
  await expectClean({ ...site, api, cluster, shards: site.shards.slice(0, 1) });
  expect(await api.ranksOf(kept, 'all')).toEqual(kept.map((_, n) => n + 1));
  expect((await api.addPhoto({ user: 'alice' })).id).toMatch(/^8edd-/);
});

test('an index from before a shard was added says so, and recover puts it right', async () => {
  const site = await startCluster({ shards: 1 });
  const photos = await addGallery(site.api, 12);
  const restore = await backUp(site.index);
  const added = await emptyDatabase();
  expect((await site.run('shard', 'add', added.url)).exitCode).toBe(0);
  await site.settle();
  await restore();

  expect((await inspect(site, 'verify')).differences).toMatchObject([
    { detail: expect.stringContaining('owned by no shard') },
  ]);
  expect((await site.api.ok('GET', '/v1/admin/status')).problems.join()).toContain('Run rankshard recover');
  expect((await site.api.get('/v1/top?fresh=true')).status).toBe(503);
  expect((await site.run('recover', '--shard', site.shards[0]!.url, added.url)).exitCode).toBe(0);
  await expectClean(site);
  expect(await site.api.ranksOf(photos, 'all')).toEqual(photos.map((_, n) => n + 1));
});

test('answers say that they are behind for as long as a restore is being healed', async () => {
  const { api, index } = await startCluster({ shards: 1, worker: false });
  const lag = async () => Number((await api.get('/v1/rank?rating=3')).headers.get('Rankshard-Lag-Ms'));
  await index.query(`select ${functions}.begin_healing('shard_restored')`);
  await expect.poll(lag).toBeGreaterThan(2000);
  await index.query(`select ${functions}.finish_healing(number) from rankshard.healing`);
  await expect.poll(lag).toBe(0);
});
