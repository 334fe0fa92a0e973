import { expect, test } from 'vitest';
import { sleep } from '../../core/condition.ts';
import { startCluster } from '../support/cluster.ts';
import { emptyDatabase } from '../support/databases.ts';
import { addGallery, expectSettled, tags } from '../support/moves.ts';
import { addReader } from '../support/reader.ts';

test('from 2 shards to 3, to 4 and back to 2, apps on two proxies notice nothing', {
  timeout: 180_000,
}, async () => {
  // The top and latest tables are tiny, so that lists must be merged from the shards.
  const site = await startCluster({ capacity: { top: 5, latest: 5 } });
  const apis = [site.api, (await site.addProxy()).api];
  const reader = await addReader(site.api, 'witness');
  const gallery = await addGallery(site.api);
  const [voted, still] = [gallery.slice(0, 30), gallery.slice(30)];
  await site.settle();

  const votesOn = new Map(gallery.map(({ id }) => [id, 3]));
  const pick = (items, n) => items[n % items.length];
  const expectEachOnce = (listed, wanted) => {
    const ids = listed.map(({ id }) => id);
    expect(new Set(ids).size).toBe(ids.length);
    expect(ids).toEqual(expect.arrayContaining(wanted.map(({ id }) => id)));
  };
  const clients = [
    async (api, n) => {
      const { id } = pick(voted, n);
      await api.vote(id, `fan-${n}`, 1 + (n % 5));
      votesOn.set(id, votesOn.get(id) + 1);
    },
    async (api, n) => {
      const { id } = await api.addPhoto({ user: `owner-${n % 60}`, tags: [pick(tags, n)] });
      expect(votesOn.has(id), 'an id is never given twice').toBe(false);
      if (n % 20 === 0) votesOn.set(id, 0);
      else await api.ok('DELETE', `/v1/photos/${id}`);
    },
    async (api, n) => {
      const { id, key } = pick(still, n);
      expect(await api.ok('GET', `/v1/photos/${id}?fresh=true`)).toMatchObject({ key, votes: 3 });
      expectEachOnce((await api.ok('GET', '/v1/top?limit=1000')).items, still);
      expectEachOnce((await api.ok('GET', '/v1/latest?limit=1000')).items, still);
      const tag = pick(tags, n);
      const tagged = still.filter((photo) => photo.tags.includes(tag));
      expectEachOnce((await api.ok('GET', `/v1/top?tag=${tag}&limit=1000`)).items, tagged);
      expect(await api.all('/v1/users/voter-1/votes?limit=25')).toHaveLength(60);
    },
  ];

  const restsMs = [20, 50, 100];
  let isMoving = true;
  let turn = 0;
  const load = Promise.all(
    apis.flatMap((api) =>
      clients.map(async (client, n) => {
        for (; isMoving; await sleep(restsMs[n])) await client(api, turn++);
      }),
    ),
  );
  const added = [await emptyDatabase('shard-3'), await emptyDatabase('shard-4')];
  const change = async (path, body, slots) => {
    const { task } = await site.api.ok('POST', `/v1/admin/${path}`, body);
    await site.cluster.tasks.own.resultOf(task.id);
    const { shards } = await site.api.ok('GET', '/v1/admin/status');
    expect(shards.map((shard) => shard.slots)).toEqual(slots);
  };
  const moves = (async () => {
    await change('shards', { url: added[0].url }, [21_846, 21_845, 21_845]);
    await change('shards', { url: added[1].url }, [16_384, 16_384, 16_384, 16_384]);
    await change('shards/shard-1/drain', {}, [21_846, 21_845, 21_845]);
    await change('shards/shard-3/drain', {}, [32_768, 32_768]);
  })();
  await Promise.race([load, moves]).finally(() => (isMoving = false));
  await load;

  await expectSettled(site.index, [...site.shards, ...added]);
  for (const api of apis) {
    const photos = await api.all('/v1/latest?limit=1000&fresh=true');
    expect(new Map(photos.map(({ id, votes }) => [id, votes]))).toEqual(votesOn);
  }
  const heard = new Map();
  for (const { type, photo, votes, rating, previousRating } of await reader.drain()) {
    const last = heard.get(photo);
    expect(type === 'photo.added').toBe(last === undefined);
    if (type === 'photo.rated') {
      expect(votes).toBeGreaterThan(last.votes);
      if (rating !== last.rating) expect(previousRating).toBe(last.rating);
    }
    heard.set(photo, { votes, rating });
  }
  for (const [id, votes] of votesOn) expect(heard.get(id).votes).toBe(votes);
  expect(await site.run('verify')).toMatchObject({ exitCode: 0 });
});
