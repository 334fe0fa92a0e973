import { expect, test } from 'vitest';
import { sleep } from '../../core/condition.ts';
import { createCluster } from '../support/cluster.ts';

test('killing the proxy, a shard or the index under load loses no acknowledged vote, and counts none twice', async () => {
  const site = await createCluster({ ownServers: true });
  let proxy = await site.serve();
  const newPhotos = Array.from({ length: 20 }, (_, user) => ({ user, tags: ['t'] }));
  const ids: string[] = (await proxy.api.ok('POST', '/v1/photos', newPhotos)).items.map(
    ({ id }: { id: string }) => id,
  );

  // Each voter votes once, and tries until a proxy acknowledges it.
  const acknowledged = ids.map((): number[] => []);
  let [voters, voting] = [0, true];
  const clients = Array.from({ length: 8 }, async () => {
    while (voting) {
      const voter = voters++;
      const [photo, score] = [voter % ids.length, 1 + ((voter * 7) % 41) / 10];
      const vote = () =>
        proxy.api.put(`/v1/photos/${ids[photo]}/votes/${voter}`, { score: Number(score.toFixed(1)) });
      while ((await vote().catch(() => undefined))?.status !== 200) await sleep(20);
      acknowledged[photo]!.push(Math.round(score * 10_000));
    }
  });
  const someMoreVotes = (goal = voters + 150) => expect.poll(() => voters).toBeGreaterThan(goal);

  await someMoreVotes();
  await proxy.kill();
  proxy = await site.serve();
  for (const name of ['shard-1', 'index', 'shard-2']) {
    await someMoreVotes();
    await site.servers[name]!.kill();
    await site.servers[name]!.start();
  }
  await someMoreVotes();
  voting = false;
  await Promise.all(clients);

  const ratings = acknowledged.map(
    (scores) => Math.round(scores.reduce((a, b) => a + b) / scores.length) / 10_000,
  );
  const expected = ratings.map((rating, n) => ({
    rating,
    votes: acknowledged[n]!.length,
    rank: 1 + ratings.filter((other) => other > rating).length,
  }));
  await expect.poll(async () => (await proxy.api.get('/v1/top?tag=t&fresh=true')).status).toBe(200);
  expect(await proxy.api.all(`/v1/photos?ids=${ids}&fresh=true`)).toMatchObject(expected);
  expect(await proxy.api.ranksOf(ids, 't')).toEqual(expected.map(({ rank }) => rank));
  expect(
    await site.index.query('select sum(photos)::int, min(photos) >= 0 as sound from rankshard.counters'),
  ).toEqual([{ sum: ids.length, sound: true }]);
});
