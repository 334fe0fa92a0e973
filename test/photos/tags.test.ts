import { expect } from 'vitest';
import { slotOf } from '../../core/hash.ts';
import { parsePhotoId } from '../../core/photo-id.ts';
import { startCluster } from '../support/cluster.ts';
import { farOff } from '../support/contests.ts';
import { test } from '../support/fixtures.ts';
import { expectNoMoreWork, pagesTouched } from '../support/pages.ts';

test('tags are trimmed, lower-cased and composed', async ({ api }) => {
  await api.addPhoto({ tags: ['Pixar', 'caf\u00e9'] });
  expect((await api.addPhoto({ tags: [' pixar ', 'PIXAR', 'cafe\u0301'] })).tags).toEqual([
    'pixar',
    'caf\u00e9',
  ]);
  expect(await api.all('/v1/tags?fresh=true')).toMatchObject([
    { tag: 'caf\u00e9', photos: 2 },
    { tag: 'pixar', photos: 2 },
  ]);
  expect(await api.all('/v1/latest?tag=%20CAFE%CC%81&fresh=true')).toHaveLength(2);
  expect(await api.ok('GET', '/v1/tags/Hello')).toEqual({
    tag: 'hello',
    hash: 'fa47',
    photos: 0,
    closesAt: null,
  });
});

test('a prefix is plain text', async ({ api }) => {
  await api.addPhoto({ tags: ['sun', 'sunset', 's_n', '100%', 'море'] });
  await api.addPhoto({ tags: ['sunset'] });
  const find = async (query: string) => (await api.all(`/v1/tags?fresh=true&${query}`)).map(({ tag }) => tag);
  expect(await find('prefix=SU&sort=photos')).toEqual(['sunset', 'sun']);
  expect(await find('prefix=s_')).toEqual(['s_n']);
  expect(await find('prefix=%25')).toEqual([]);
  expect(await find('prefix=Мо')).toEqual(['море']);
});

test('tags are paged by size across counts of one, two and three digits', async ({ site, api }) => {
  const sizes = [101, 100, 99, 11, 10, 9, 2, 1, 0];
  const all = sizes.flatMap((photos, n) =>
    ['a', 'b'].map((start) => ({ tag: `${start}${n % 2}${n}`, photos })),
  );
  await site.index.query('insert into rankshard.tags select unnest($1::text[]), unnest($2::bigint[])', [
    all.map(({ tag }) => tag),
    all.map(({ photos }) => photos),
  ]);
  const contests = all.filter(({ tag }) => tag.startsWith('b'));
  for (const { tag } of contests) await api.ok('PUT', `/v1/tags/${tag}`, { closesAt: farOff });
  const used = all.filter((each) => each.photos > 0 || contests.includes(each));
  const find = (query: string) => api.all(`/v1/tags?sort=photos&${query}`);
  expect(await find('limit=1')).toMatchObject(used);
  expect(await find('limit=3')).toMatchObject(used);
  expect(await find('limit=1&prefix=a')).toMatchObject(used.filter(({ tag }) => tag.startsWith('a')));
  expect(await find('limit=1&contests=true')).toMatchObject(contests);
});

test('a closed contest keeps its standings through a restart, and allows only corrections', async ({
  site,
}) => {
  const entries = [];
  for (const [user, score] of [
    ['alice', 5],
    ['bob', 4],
  ] as const) {
    entries.push(await site.api.addPhoto({ user, tags: ['cup'] }));
    await site.api.vote(entries.at(-1), 'v', score);
  }
  const outsider = await site.api.addPhoto({ base: { rating: 5 } });
  const before = Date.now();
  const { closesAt } = await site.api.ok('PUT', '/v1/tags/cup', { closesAt: '2020-01-01T00:00:00Z' });
  expect(Date.parse(closesAt)).toBeGreaterThanOrEqual(before);
  await site.stopProxy();

  const { api } = await site.addProxy({ worker: true });
  expect(await api.ranksOf([...entries, outsider], 'cup')).toEqual([1, 2, null]);
  const [first, second] = entries.map(({ id }) => `/v1/photos/${id}`) as [string, string];
  const refused = await Promise.all([
    api.put(`${first}/votes/late`, { score: 5 }),
    api.put(`${second}/votes/v`, { score: 5 }),
    api.patch(second, { base: { rating: 5 } }),
    api.delete(`${second}/tags/cup`),
    api.patch(`/v1/photos/${outsider.id}`, { tags: ['cup'] }),
    api.post('/v1/photos', { user: 'late', tags: ['cup'] }),
  ]);
  expect(refused.map(({ body }) => body.code)).toEqual(Array(6).fill('contest_closed'));

  expect(await api.vote(entries[0], 'v', 5)).toMatchObject({ votes: 1 });
  expect(await api.ok('PUT', '/v1/tags/cup', { closesAt: '2020-01-01T00:00:00Z' })).toMatchObject({
    closesAt,
  });
  expect(
    await api.ok('PATCH', second, { title: 'Renamed', tags: ['cup', 'more'], hidden: true }),
  ).toMatchObject({ hidden: true });
  expect(await api.ok('DELETE', `${first}/votes/v`)).toMatchObject({ votes: 0 });
  expect((await api.delete(second)).status).toBe(204);

  await api.ok('PUT', '/v1/tags/cup', { closesAt: null });
  expect(await api.vote(entries[0], 'late', 3)).toMatchObject({ rating: 3 });
});

test("a contest closes by the shard's own clock, with no worker to close it", async ({ site }) => {
  await site.stopProxy();
  const { api } = await site.addProxy({ worker: false });
  const { id } = await api.addPhoto({ tags: ['cup'] });
  const closesMs = Date.now() + 700;
  await api.ok('PUT', '/v1/tags/cup', { closesAt: new Date(closesMs).toISOString() });
  let voter = 0;
  await expect
    .poll(async () => (await api.put(`/v1/photos/${id}/votes/${voter++}`, { score: 3 })).status)
    .toBe(409);
  expect(Date.now()).toBeGreaterThanOrEqual(closesMs);
  for (const { at } of await api.all(`/v1/photos/${id}/votes`)) expect(Date.parse(at)).toBeLessThan(closesMs);
});

test('a prefix that ends in a sigma finds both of its forms, and tags keep their spelling', async ({
  api,
}) => {
  await api.addPhoto({ tags: ['ΟΔΟΣ', 'ΟΔΟΣΗΜΟ', 'οδοντίατρος', 'οδοτ'] });
  await api.ok('PUT', '/v1/tags/οδοστρωτήρας', { closesAt: '2999-01-01T00:00:00Z' });
  for (const query of ['ΟΔΟΣ', 'οδοσ', 'οδος&sort=photos']) {
    const found = await api.all(`/v1/tags?fresh=true&limit=1&prefix=${query}`);
    expect(found.map(({ tag }) => tag)).toEqual(['οδος', 'οδοσημο', 'οδοστρωτήρας']);
  }
});

test("a new photo that its tag's shard already lists, as after a restore, holds up no other entry", async ({
  site,
  api,
}) => {
  const { database } = site.cluster.topology.ownerOf(slotOf('sea'));
  const entry = [slotOf('sea'), 'sea', parsePhotoId('8edd-1')];
  await database.query('insert into rankshard.tag_entries (slot, tag, photo) values ($1, $2, $3)', entry);
  for (const user of ['alice', 'bob']) await api.addPhoto({ user, tags: ['sea'] });
  await site.settle();
  expect(await database.query('select from rankshard.tag_entries')).toHaveLength(2);
});

test('listing the contests reads none of the other tags', async () => {
  const { api, index } = await startCluster({ shards: 1, worker: false });
  await api.ok('PUT', '/v1/tags/zenith', { minVotes: 2 });
  const measure = async () => ({
    byName: await pagesTouched(index, `list_tags('', true, false, 1e15::bigint, '', 21)`),
    bySize: await pagesTouched(index, `list_tags('', true, true, 1e15::bigint, '', 21)`),
  });
  const whenSmall = await measure();
  await index.query(`insert into rankshard.tags select 'tag-' || n, n from generate_series(1, 30000) n`);
  expectNoMoreWork(await measure(), whenSmall);
});
