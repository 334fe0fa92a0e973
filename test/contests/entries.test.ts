import type pg from 'pg';
import { expect, vi } from 'vitest';
import { taggedPhotos, taggedWithHidden } from '../../cluster/contests/tagged-photos.ts';
import { slotCount, slotOf } from '../../core/hash.ts';
import { limits } from '../../core/limits.ts';
import { formatPhotoId } from '../../core/photo-id.ts';
import { functions } from '../../postgres/sql-files.ts';
import { startCluster } from '../support/cluster.ts';
import { contestAt, farOff } from '../support/contests.ts';
import { importText } from '../support/files.ts';
import { test } from '../support/fixtures.ts';
import { expectClean } from '../support/repair.ts';

async function photosRead(client: pg.ClientBase): Promise<number> {
  const { rows } = await client.query(
    `select (seq_tup_read + idx_tup_fetch)::integer as n from pg_stat_xact_user_tables where relname = 'photos'`,
  );
  return rows[0].n;
}

test('a list of tags never withdraws a photo from a contest, and deleting the tag does', async ({
  site,
  api,
}) => {
  const cup = contestAt(api, 'cup');
  await cup.set({ ownVotes: true });
  await contestAt(api, 'plain').set({ closesAt: farOff });
  const photo = await cup.enter('ann', { key: 'k', tags: ['cup', 'sea', 'plain'] });
  for (const voter of ['a', 'b', 'c']) await cup.vote(photo, voter, 4);
  const setTags = async (tags: string[] | null) =>
    (await api.ok('PATCH', `/v1/photos/${photo.id}`, { tags })).tags;

  const imported = await importText(site.cluster, { photos: 'key,user,tags\nk,ann,sea' });
  expect(imported.photos).toMatchObject({ updated: 0, unchanged: 1 });
  expect(await setTags(['sea', 'pier'])).toEqual(['sea', 'pier', 'cup', 'plain']);
  expect(await setTags(null)).toEqual(['cup', 'plain']);

  // With its only rule gone it is a plain tag, but its votes are only set aside.
  await cup.set({ ownVotes: null });
  expect(await setTags([])).toEqual(['cup', 'plain']);
  await cup.set({ ownVotes: true });
  expect(await cup.top()).toMatchObject([{ id: photo.id, votes: 3 }]);

  const tags = Array.from({ length: limits.tagsPerPhoto }, (_, n) => `tag-${n}`);
  expect((await api.patch(`/v1/photos/${photo.id}`, { tags })).body.detail).toContain(
    'cannot have more than',
  );
  await api.ok('DELETE', `/v1/photos/${photo.id}/tags/cup`);
  expect(await cup.top()).toEqual([]);
  await expectClean(site);
});

test('a limit for each user counts the photos that had the tag before it, and each edit of a batch', async ({
  site,
  api,
}) => {
  const cup = contestAt(api, 'cup');
  const early = await cup.enter('ann');
  const others = await Promise.all([1, 2, 3].map(() => api.addPhoto({ user: 'ann' })));
  await cup.set({ entriesPerUser: 2 });
  const enterAll = async () =>
    (await Promise.all(others.map(({ id }) => api.put(`/v1/photos/${id}/tags/cup`))))
      .map(({ status }) => status)
      .sort();

  expect(await enterAll()).toEqual([200, 409, 409]);
  await api.ok('DELETE', `/v1/photos/${early.id}`);
  expect(await enterAll()).toEqual([200, 200, 409]);
  expect(await api.ok('GET', '/v1/users/ann?fresh=true')).toMatchObject({ photos: 3 });
  await expectClean(site);
});

test.for([false, true])(
  'with ownVotes %s, entering a limited contest reads none of the user’s other photos',
  async (ownVotes) => {
    const { api, shards } = await startCluster({ shards: 1 });
    const shard = shards[0]!;
    const post = (user: string, count: number, tags: string[]) =>
      JSON.stringify(Array.from({ length: count }, () => ({ slot: slotOf(user), user, tags })));
    await shard.value('add_photos', post('prolific', 3000, []));
    await contestAt(api, 'cup').set({ entriesPerUser: 3, ownVotes });

    const rowsRead = (user: string) =>
      shard.transaction(async (client) => {
        const before = await photosRead(client);
        await client.query(`select ${functions}.add_photos($1)`, [post(user, 5, ['cup'])]);
        return (await photosRead(client)) - before;
      });
    const ofNewUser = await rowsRead('new');
    expect(ofNewUser).toBeGreaterThan(0);
    expect(await rowsRead('prolific')).toBeLessThan(2 * ofNewUser);
  },
);

test('results of more rows than one write takes are stored whole, and swept whole once withdrawn', async () => {
  const site = await startCluster({ shards: 1 });
  const cup = contestAt(site.api, 'cup');
  const rows = Array.from({ length: 2100 }, (_, n) => `${n},ann,cup,4,1`);
  await importText(site.cluster, { photos: ['key,user,tags,rating,votes', ...rows].join('\n') });
  const stored = (where: string) =>
    site.shards[0]!.query(`select count(*)::integer as rows, count(distinct xmin::text)::integer as writes
      from rankshard.result_rows where ${where}`);

  for (const _ of ['the close', 'a second close']) {
    await cup.set({ closesAt: farOff });
    await cup.close();
    expect(await site.api.ok('GET', `${cup.path}/results`)).toMatchObject({ total: 2100 });
    await expect.poll(() => stored('true')).toEqual([{ rows: 2100, writes: 2 }]);
  }
  await site.cluster.tasks.own.resultOf((await site.api.ok('DELETE', '/v1/users/ann')).id);
  expect(await stored('user_name is null')).toEqual([{ rows: 2100, writes: 11 }]);
});

test('a photo cannot enter more contests than it has room for entries', async ({ site, api }) => {
  const tags = Array.from({ length: 33 }, (_, n) => `cup-${n}`);
  const early = await api.addPhoto({ tags });
  await Promise.all(tags.map((tag) => contestAt(api, tag).set({ ownVotes: true })));
  const { id } = await api.addPhoto({ tags: tags.slice(1) });
  for (const reply of [
    await api.post('/v1/photos', { user: 'ann', tags }),
    await api.put(`/v1/photos/${id}/tags/cup-0`),
  ])
    expect(reply.body).toMatchObject({
      status: 409,
      detail: expect.stringContaining('can be in 32 contests'),
    });
  await api.ok('PATCH', `/v1/photos/${early.id}`, { title: 'It had the tags first' });
  await expectClean(site);
});

test('counting a small contest without its own votes reads only its own photos', async () => {
  const { api, cluster, shards } = await startCluster({ shards: 1 });
  const shard = shards[0]!;
  const others = Array.from({ length: 3000 }, (_, slot) => ({ slot, user: 'other', tags: [] }));
  await shard.value('add_photos', JSON.stringify(others));
  await shard.query('analyze rankshard.photos');
  const cup = contestAt(api, 'cup');
  await cup.enter('ann', { base: { rating: 4 } });
  await cup.close();

  const tagged = await vi.waitUntil(() => taggedPhotos(cluster, ['cup']), { timeout: 30_000 });
  await shard.transaction(async (client) => {
    const before = await photosRead(client);
    const { rows } = await client.query(
      `select ${functions}.read_standings('[0,65536)', 'cup', true, 0, 0, $1)`,
      [tagged.within({ from: 0, to: slotCount })],
    );
    expect(rows[0].read_standings).toMatchObject([{ user: 'ann', rating: 40_000 }]);
    expect((await photosRead(client)) - before).toBeLessThan(20);
  });
});

test('the photos of contests that change together are looked up, however many they are', async () => {
  const site = await startCluster({ shards: 1 });
  const { api, cluster } = site;
  // More than a page of members. They name no photos, which takes far less time to set up.
  await site.shards[0]!.query(
    `insert into rankshard.tag_entries (slot, tag, photo) select $1, 'large', generate_series(1, 60000)`,
    [slotOf('large')],
  );
  const [shown, hidden] = await Promise.all(
    ['small', 'large', 'other'].map((tag) => api.addPhoto({ tags: [tag] })),
  );
  await api.ok('PATCH', `/v1/photos/${hidden.id}`, { hidden: true });

  const tagged = await vi.waitUntil(() => taggedWithHidden(cluster, ['small', 'large']), { timeout: 30_000 });
  const ids = new Set(tagged.within({ from: 0, to: slotCount }).map(formatPhotoId));
  expect([ids.size, ids.has(shown.id), ids.has(hidden.id)]).toEqual([60_002, true, true]);

  await Promise.all(['small', 'large'].map((tag) => contestAt(api, tag).set({ ownVotes: true })));
  expect(
    await site.shards[0]!.query(
      `select tags from rankshard.photos where ${functions}.is_entry(id) order by 1`,
    ),
  ).toEqual([{ tags: [' large'] }, { tags: [' small'] }]);
});
