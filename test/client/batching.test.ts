import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { limits as clientLimits } from '../../client/http/limits.ts';
import { type ClientOptions, Rankshard, type RankshardError } from '../../client/index.ts';
import { limits } from '../../core/limits.ts';
import { createCluster, startCluster, type TestCluster } from '../support/cluster.ts';
import { fuzzing } from '../support/fuzz.ts';

let site: TestCluster;
let client: Rankshard;

const connect = (options: Partial<ClientOptions> = {}) =>
  new Rankshard({ url: site.api.url, key: site.keys.app, ...options });

beforeAll(async () => {
  site = await startCluster();
  client = connect();
});

/** A client that notes each request that it makes. */
function watched() {
  const requests: string[] = [];
  const fetch = (request: Request) => {
    if (!request.url.endsWith('/healthz'))
      requests.push(`${request.method} ${request.url.slice(site.api.url.length)}`);
    return globalThis.fetch(request);
  };
  return { watcher: connect({ fetch }), requests };
}

function outcomeOf(call: Promise<unknown>): Promise<unknown> {
  return call.catch(({ name, code, status, message, retryAfterMs }: RankshardError) => ({
    error: { name, code, status, message, retryAfterMs },
  }));
}

/** Ids of every kind: three ranked photos, an unrated one, a hidden one, none, and text that is no id. */
async function addPhotos(): Promise<string[]> {
  const bases = [{ rating: 2 }, { rating: 4 }, { rating: 4 }, undefined, { rating: 3 }];
  const photos = await Promise.all(
    bases.map((base, index) => client.addPhoto({ user: `user-${index}`, tags: [`tag ${index % 2}`], base })),
  );
  await client.patch('/v1/photos/{id}', { params: { path: { id: photos[4]!.id } }, body: { hidden: true } });
  return [...photos.map(({ id }) => id), 'ffff-999', 'ffff-9999999999', 'a/b', '..'];
}

const photoIndex = fc.nat(8);

test.each([
  [63, {}, 1],
  [64, {}, 2],
  [64, { notTag: 'nsfw' }, 1],
])('%i ranks with the query %j take %i requests', async (length, query, count) => {
  const { id } = await client.addPhoto({ user: 'halves' });
  const { watcher, requests } = watched();
  await Promise.all(Array.from({ length }, () => watcher.rank(id, query)));
  expect(requests).toHaveLength(count);
});

test('ranks that travel together get what they would get alone', async () => {
  const ids = await addPhotos();
  await site.settle();
  const query = fc.constantFrom(
    undefined,
    {},
    { tag: 'tag 0' },
    { tag: 'tag 1', fresh: true },
    { sort: 'votes' as const },
    { sort: 'hot' as const, since: '7d' },
    { until: '2020-01-01' },
    { minVotes: 2 },
    { tag: '' },
  );
  const calls = fc.array(fc.tuple(photoIndex, query), { minLength: 2, maxLength: 60, size: 'max' });
  await fc.assert(
    fc.asyncProperty(calls, fc.constantFrom('app', 'read'), async (calls, role) => {
      const caller = connect({ key: site.keys[role] });
      const together = await Promise.all(calls.map(([n, query]) => outcomeOf(caller.rank(ids[n]!, query))));
      for (const [index, [n, query]] of calls.entries()) {
        const alone = caller.get('/v1/photos/{id}/rank', { params: { path: { id: ids[n]! }, query } });
        expect(together[index]).toEqual(await outcomeOf(alone));
      }
    }),
    fuzzing(12),
  );
});

test("photographers' ranks that travel together get what they would get alone", async () => {
  await addPhotos();
  await site.settle();
  const users = [
    'user-0',
    'user-1',
    'user-2',
    'user-3',
    'nobody',
    7 as never,
    '..',
    'nul\0',
    'v'.repeat(257),
  ];
  for (const query of [undefined, { sort: 'votes' as const, tag: 'tag 0' }, { minVotes: -1 }]) {
    const { watcher, requests } = watched();
    const together = await Promise.all(users.map((user) => outcomeOf(watcher.userRank(user, query))));
    expect(requests.filter((request) => request.startsWith('POST /v1/ranks/users'))).toHaveLength(1);
    const alone = users.map((user) =>
      outcomeOf(client.get('/v1/users/{user}/rank', { params: { path: { user }, query } })),
    );
    expect(together).toEqual(await Promise.all(alone));
  }
  const { items } = await client.post('/v1/ranks/users', { body: { users: ['user-1', 'nobody'] } });
  expect(items).toEqual([await client.userRank('user-1'), await client.userRank('nobody')]);
  expect(items).toMatchObject([{ rank: 1, rating: 4, ties: 2 }, { rank: null }]);
});

test('pages that travel together get what they would get alone', async () => {
  await addPhotos();
  await site.settle();
  const { next } = await client.top({ limit: 1 });
  const query = fc.record(
    {
      tag: fc.constantFrom('tag 0', 'TAG 1', 'a&b=%+', '', 'nul\0', '\ud800', 'é'.repeat(500)),
      sort: fc.constantFrom('votes', 'hot', 'best'),
      since: fc.constantFrom('7d', '2020-01-01T00:00:00+02:00', 'soon'),
      limit: fc.constantFrom(1, 2, 100, 1000, 0),
      offset: fc.nat(3),
      cursor: fc.constant(next),
      minRating: fc.constantFrom(3, 9),
      fresh: fc.boolean(),
      voter: fc.constant('ann'),
      typo: fc.constant(1),
    },
    { requiredKeys: [] },
  );
  // Most have few parameters, so that they are valid.
  const sparse = fc
    .tuple(query, fc.nat(9), fc.constantFrom(true, false, undefined))
    .map(([all, n, brief]) => ({
      ...Object.fromEntries(Object.entries(all).slice(n, n + 2)),
      brief,
    }));
  await fc.assert(
    fc.asyncProperty(fc.array(sparse, { minLength: 2, maxLength: 40, size: 'max' }), async (queries) => {
      const together = await Promise.all(queries.map((query) => outcomeOf(client.top(query))));
      const alone = queries.map((query) => outcomeOf(client.get('/v1/top', { params: { query } })));
      expect(together).toEqual(await Promise.all(alone));
    }),
    fuzzing(8),
  );
});

test('pages share a request whatever their boards are', async () => {
  await addPhotos();
  const { watcher, requests } = watched();
  const pages = (brief: boolean) =>
    Promise.all([{}, { minVotes: 7 }].map((board) => watcher.top({ ...board, brief })));
  await client.top({ fresh: true });
  expect(await pages(false)).toMatchObject(await pages(true));
  expect(requests).toEqual(['POST /v1/pages', 'POST /v1/pages']);
});

test('feeds of many users travel together, and get what they would get alone', async () => {
  await addPhotos();
  await client.top({ fresh: true });
  const { watcher, requests } = watched();
  const others = Array.from({ length: 400 }, (_, n) => `a&b? ${n}`);
  const queries = [{ user: ['user-1', ...others] }, { user: [] }, { notUser: others, minVotes: 1 }];
  const alone = [];
  for (const query of queries) alone.push(await client.latest(query));
  expect(alone.map(({ items }) => items.length > 0)).toEqual([true, false, true]);
  expect(await Promise.all(queries.map((query) => watcher.latest(query)))).toEqual(alone);
  expect(requests).toEqual(['POST /v1/pages']);
});

test('windows travel together, and each succeeds or fails as it would alone', async () => {
  const ids = [...(await addPhotos()).slice(0, 4), 'ffff-999', 'key:a&b'];
  const { watcher, requests } = watched();
  await client.top({ fresh: true });
  const alone = [];
  for (const id of ids) alone.push(await outcomeOf(client.around(id, { limit: 3 })));
  const together = await Promise.all(ids.map((id) => outcomeOf(watcher.around(id, { limit: 3 }))));
  expect(together).toEqual(alone);
  // Only those that failed are asked for again.
  expect(requests).toEqual([
    'POST /v1/pages',
    ...['ffff-999', 'key%3Aa%26b'].map((id) => `GET /v1/photos/${id}/around?limit=3`),
  ]);
});

test('votes that travel together fail as they would alone, and leave what they would one by one', async () => {
  const voters = ['ann', 'b/ö?b', 7 as never, '..', 'nul\0', '\ud800', 'v'.repeat(257), '😀'.repeat(256)];
  const voter = fc.oneof(fc.constantFrom(...voters.slice(0, 3)), fc.constantFrom(...voters));
  const score = fc.constantFrom(1, 2, 3.5, 5, null, 9, 1.00001, Number.NaN);
  const calls = fc.array(fc.tuple(photoIndex, voter, score), { minLength: 2, maxLength: 60, size: 'max' });
  const errorOf = async (call: Promise<unknown>) => ((await outcomeOf(call)) as { error?: unknown }).error;
  const votesOn = (ids: string[]) =>
    Promise.all(
      ids.slice(0, 5).map(async (id) => {
        const { items } = await client.get('/v1/photos/{id}/votes', { params: { path: { id } } });
        return items.map(({ voter, score }) => [voter, score]);
      }),
    );

  await fc.assert(
    fc.asyncProperty(calls, async (calls) => {
      const [ids, twins] = await Promise.all([addPhotos(), addPhotos()]);
      const together = await Promise.all(
        calls.map(([n, voter, score]) =>
          errorOf(score === null ? client.unvote(ids[n]!, voter) : client.vote(ids[n]!, voter, score)),
        ),
      );
      for (const [index, [n, voter, score]] of calls.entries()) {
        const params = { path: { id: twins[n]!, voter } };
        const route = '/v1/photos/{id}/votes/{voter}';
        const alone =
          score === null ? client.delete(route, { params }) : client.put(route, { params, body: { score } });
        expect(together[index]).toEqual(await errorOf(alone));
      }
      expect(await votesOn(ids)).toEqual(await votesOn(twins));
    }),
    fuzzing(10),
  );
});

test('votes that travel together get the replies that they would get alone, by id or by key', async () => {
  const add = (key: string, rating?: number) =>
    client.addPhoto({ user: 'keyed', key, base: rating ? { rating, votes: 2 } : undefined });
  const ids = [await add('k0', 4.25), await add('k1'), await add('k2', 1.5)].map(({ id }) => id);
  const replies: unknown[] = [];
  const listener = connect({
    async fetch(request) {
      const response = await fetch(request);
      if (request.method === 'POST') replies.push(await response.clone().json());
      return response;
    },
  });
  for (const [score, names] of [ids, ['key:k0', ids[1]!, 'key:k2']].entries()) {
    const vote = (name: string) => listener.vote(name, `voter-${score}`, 1 + score);
    const together = await Promise.all(names.map(vote));
    // A vote that is cast again changes nothing.
    for (const [n, name] of names.entries()) expect(together[n]).toEqual(await vote(name));
  }
  expect(replies).toMatchObject([{ ratings: [31_667, 10_000, 13_333] }, { ids, votes: [4, 2, 4] }]);
  expect(replies[0]).not.toHaveProperty('ids');
  const { items } = await client.post('/v1/votes', {
    body: { votes: [{ photo: ids[0]!, voter: 'voter-0', score: 1 }] },
  });
  expect(items).toMatchObject([
    { id: ids[0], rating: 2.875, previousRating: 3.1667, average: 2.875, votes: 4 },
  ]);
});

test("one turn's calls make one request for each board, and each caller gets its own reply", async () => {
  const ids = (await addPhotos()).slice(0, 3);
  const { watcher, requests } = watched();
  const calls = [
    ...ids.map((id) => watcher.vote(id, 'ann', 5)),
    ...ids.map((id) => watcher.rank(id)),
    ...ids.map((id) => watcher.rank(id, { tag: 'tag 0', fresh: true })),
  ];
  expect((await Promise.all(calls)).map(({ id }) => id)).toEqual([...ids, ...ids, ...ids]);
  expect(requests.toSorted()).toEqual([
    'POST /v1/ranks',
    'POST /v1/ranks?tag=tag%200&fresh=true',
    'POST /v1/votes',
  ]);
});

test("batches keep to the proxy's limits on items and bytes", async () => {
  expect(limits).toMatchObject(clientLimits);
  const [id] = (await addPhotos()) as [string];
  const { watcher, requests } = watched();
  await Promise.all(Array.from({ length: 2500 }, () => watcher.rank(id)));
  expect(requests.splice(0)).toEqual(Array(3).fill('POST /v1/ranks'));
  await client.top({ fresh: true });
  await Promise.all(Array.from({ length: 120 }, () => watcher.top({ brief: true })));
  expect(requests.splice(0)).toEqual(Array(3).fill('POST /v1/pages'));

  await Promise.all(Array.from({ length: 900 }, (_, n) => watcher.vote(id, `${n}`.padEnd(256, '\x01'), 3)));
  expect(requests).toEqual(Array(2).fill('POST /v1/votes'));
  expect(await client.photo(id)).toMatchObject({ votes: 901 });
});

test('a vote past the limit throws at once, alone or in a batch', async () => {
  const limited = await createCluster();
  await limited.index.value('store_settings', JSON.stringify({ 'votes.perMinute': 3 }));
  const { api } = await limited.addProxy();
  const voter = new Rankshard({ url: api.url, key: limited.keys.app });
  const photos = await Promise.all([1, 2, 3, 4].map(() => voter.addPhoto({ user: 'alice' })));

  const outcomes = await Promise.all(photos.map(({ id }) => outcomeOf(voter.vote(id, 'bob', 5))));
  const refusal = { error: { code: 'rate_limited', status: 429, retryAfterMs: expect.any(Number) } };
  expect(outcomes).toMatchObject([{ votes: 1 }, { votes: 1 }, { votes: 1 }, refusal]);
  expect(await outcomeOf(voter.vote(photos[3]!.id, 'bob', 5))).toMatchObject(refusal);
});
