import { expect, vi } from 'vitest';
import type { Api } from '../support/api.ts';
import { startCluster } from '../support/cluster.ts';
import { test } from '../support/fixtures.ts';

const idsOf = (photos: { id: string }[]) => photos.map(({ id }) => id);

/** Photos with one rating and one tag, each a second newer than the last. */
async function addTied(api: Api, count: number, userOf = (n: number) => `user-${n}`) {
  const photos = [];
  for (let start = 0; start < count; start += 1000) {
    const batch = Array.from({ length: Math.min(1000, count - start) }, (_, n) => ({
      user: userOf(start + n),
      tags: ['t'],
      base: { rating: 5 },
      addedAt: new Date(1e12 + (start + n) * 1000).toISOString(),
    }));
    photos.push(...(await api.ok('POST', '/v1/photos', batch)).items);
  }
  return photos;
}

test('the window around a photo stays full at both ends', async ({ api }) => {
  const photos = await api.addPhotosRated(5, 4.8, 4.6, 4.4, 4.2, 4, 3.8, 3.6, 3.4, 3.2);
  const ranksAround = async (n: number) =>
    (await api.all(`/v1/photos/${photos[n].id}/around?limit=5&fresh=true`)).map(({ rank }) => rank);
  expect(await ranksAround(1)).toEqual([1, 2, 3, 4, 5]);
  expect(await ranksAround(4)).toEqual([3, 4, 5, 6, 7]);
  expect(await ranksAround(9)).toEqual([6, 7, 8, 9, 10]);
  expect(await api.all(`/v1/photos/${(await api.addPhoto()).id}/around`)).toEqual([]);
});

test('tied photos across a page boundary come once each, oldest first, with one rank', async ({ api }) => {
  const photos = await addTied(api, 6);
  expect(await api.all('/v1/top?limit=4&fresh=true')).toMatchObject(
    photos.map(({ id }) => ({ id, rank: 1 })),
  );
});

test('a huge tie leaves the tables bounded, and is paged exactly at any depth', async () => {
  const { api, index, shards, settle } = await startCluster({
    shards: 3,
    capacity: { top: 1500, latest: 100 },
  });
  // Half of them are one user's, so that the shards' shares are far from even.
  const ids = idsOf(await addTied(api, 5000, (n) => (n > 2500 ? 'alice' : `user-${n}`)));
  await settle();
  expect(
    await index.query('select list, count(*) from rankshard.list_entries group by 1 order by 1'),
  ).toEqual([
    { list: 'latest', count: 100 },
    { list: 'top', count: 1500 },
  ]);

  for (const board of ['', 'tag=t']) {
    expect(idsOf(await api.all(`/v1/top?limit=1000&${board}`))).toEqual(ids);
    for (const offset of [256, 257, 1199, 1499, 2501, 4998, 5000, 1e15]) {
      const page = async (list: string) =>
        idsOf((await api.ok('GET', `/v1/${list}?limit=3&offset=${offset}&${board}`)).items);
      expect(await page('top')).toEqual(ids.slice(offset, offset + 3));
      expect(await page('latest')).toEqual(ids.toReversed().slice(offset, offset + 3));
    }
    expect(idsOf(await api.all(`/v1/photos/${ids[4000]}/around?limit=3&${board}`))).toEqual(
      ids.slice(3999, 4002),
    );
  }

  // What a deep page costs: the rows that a shard reads for it.
  const rowsRead = await shards[1]!.transaction(async (client) => {
    const count = async () => {
      const { rows } = await client.query(
        `select sum(pg_stat_get_xact_tuples_returned(oid))::int as read from pg_class where relname like 'tallies%'`,
      );
      return rows[0].read;
    };
    const before = await count();
    await client.query(`select rankshard.scan_list('{[0,65536)}', null, 'top', $1, 0, 20)`, [
      [-50_000, 1e12 + 4000 * 1000, 0],
    ]);
    return (await count()) - before;
  });
  expect(rowsRead).toBe(20);
});

test('the top and latest tables are refilled when photos fall, are hidden or are deleted', async () => {
  const { api, index, settle } = await startCluster({ capacity: { top: 3, latest: 3 } });
  const photos = await addTied(api, 10);
  await settle();
  await api.vote(photos[0], 'v', 1);
  await api.ok('PATCH', `/v1/photos/${photos[1].id}`, { hidden: true });
  for (const n of [2, 8, 9]) await api.delete(`/v1/photos/${photos[n].id}`);

  const secondsIn = async (list: string) => {
    const rows = await index.query<{ second: number }>(
      `select (abs(key[2]) - 1e12::bigint) / 1000 as second from rankshard.list_entries join rankshard.lists on name = list
      where list = $1 and key <= floor order by key`,
      [list],
    );
    return rows.map(({ second }) => second);
  };
  await vi.waitFor(
    async () =>
      expect([await secondsIn('top'), await secondsIn('latest')]).toEqual([
        [3, 4, 5],
        [7, 6, 5],
      ]),
    30_000,
  );
});

test('a bad or foreign cursor gets 400', async ({ api }) => {
  await addTied(api, 3);
  const { next } = await api.ok('GET', '/v1/top?limit=1&fresh=true');
  const [seal, key] = JSON.parse(Buffer.from(next, 'base64url').toString());
  const edited = Buffer.from(JSON.stringify([seal, [key[0], 0, 0]])).toString('base64url');
  const paths = [
    ...['', 'junk', 'bnVsbA', next.slice(0, -4), edited].map((cursor) => `/v1/top?cursor=${cursor}`),
    ...['latest?', 'top?tag=t&', 'top?minRating=2&', 'tags?', 'users/a/photos?', 'users/a/votes?'].map(
      (list) => `/v1/${list}cursor=${next}`,
    ),
  ];
  for (const path of paths) expect([path, (await api.get(path)).body.code]).toEqual([path, 'invalid']);
});

test('a list that needs a dead shard gets 503, never a short page', async () => {
  const { api, tcpRelays } = await startCluster({ tcpRelays: true });
  const photos = await addTied(api, 10);
  expect(await api.all('/v1/top?fresh=true')).toHaveLength(10);

  await tcpRelays['shard-2']!.cut();
  for (const path of ['/v1/top', '/v1/latest', `/v1/photos/${photos[0].id}/around`, '/v1/users/v/votes']) {
    await vi.waitFor(async () => {
      const { status, body } = await api.get(path);
      // Until the proxy has noticed, it may still have the whole page in memory.
      expect.soft(status === 503 || body.items.length === 10).toBe(true);
      expect(status).toBe(503);
    }, 30_000);
  }
});

test('pages stay whole and in order while votes flow through another proxy', async ({ api, site }) => {
  const photos = await addTied(api, 30);
  const reader = (await site.addProxy()).api;
  await reader.ranksOf(photos, 't');
  let voting = true;
  const voters = [0, 1, 2].map(async (seed) => {
    for (let n = seed; voting; n += 3) await api.vote(photos[(n * 7) % 30], `v${n % 4}`, 1 + (n % 5));
  });
  try {
    for (let round = 0; round < 60; round++) {
      const { items } = await reader.ok('GET', `/v1/top?limit=12${round % 2 ? '&tag=t' : ''}`);
      const ratings = items.map(({ rating }: { rating: number }) => rating);
      expect(new Set(idsOf(items)).size).toBe(12);
      expect(ratings).toEqual(ratings.toSorted((a: number, b: number) => b - a));
    }
  } finally {
    voting = false;
    await Promise.all(voters);
  }
});

test('a page has a photo that moves up while the page is read, past the end of the top table', async () => {
  const site = await startCluster({ capacity: { top: 4 } });
  const photos = await site.api.addPhotosRated(5, 4.8, 4.6, 4.4, 4.2, 4, 3.8, 3.6, 3.4, 3.2, 3, 2);
  await site.settle();
  // A proxy that starts now has no more of the list in memory than the table has.
  const { api, cluster } = await site.addProxy();
  const read = cluster.shardLists.read.bind(cluster.shardLists);
  vi.spyOn(cluster.shardLists, 'read').mockImplementation(async (...args) => {
    if (args[3] > 900) await api.ok('PATCH', `/v1/photos/${photos[11].id}`, { base: { rating: 4.9 } });
    return read(...args);
  });
  const { items } = await api.ok('GET', '/v1/top?limit=1000');
  expect(items.map(({ rating }: { rating: number }) => rating).slice(0, 3)).toEqual([5, 4.9, 4.8]);
});

test('a page has a photo that moves up while another leaves it', async ({ api, cluster, site }) => {
  const photos = await api.addPhotosRated(5, 4.8, 4.6, 4.4, 4.2, 4, 3.8);
  await site.settle();
  const cached = cluster.documents.cached.bind(cluster.documents);
  vi.spyOn(cluster.documents, 'cached').mockImplementationOnce(async (ids) => {
    for (const { id } of photos.slice(0, 2)) await api.delete(`/v1/photos/${id}`);
    await api.ok('PATCH', `/v1/photos/${photos[4].id}`, { base: { rating: 4.9 } });
    await site.settle();
    return cached(ids);
  });
  const { items } = await api.ok('GET', '/v1/top?limit=3');
  expect(items.map(({ rating }: { rating: number }) => rating)).toEqual([4.9, 4.6, 4.4]);
});
