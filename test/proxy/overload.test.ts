import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { slotOf } from '../../core/hash.ts';
import { limits } from '../../core/limits.ts';
import { parsePhotoId } from '../../core/photo-id.ts';
import { startCluster } from '../support/cluster.ts';

test("a stuck shard's queue fills and refuses, while the other shard takes votes", async () => {
  const { api, cluster, tcpRelays } = await startCluster({ tcpRelays: true });
  const ownerOf = (user: string) => cluster.topology.ownerOf(slotOf(user)).name;
  const stuck = await api.addPhoto({ user: 'alice' });
  const free = await api.addPhoto({
    user: ['ann', 'bob', 'cy', 'di'].find((user) => ownerOf(user) !== ownerOf('alice')),
  });
  tcpRelays[ownerOf('alice')]!.hang();

  const ballot = { photo: parsePhotoId(stuck.id), voter: 'ann', score: 50_000 };
  const queue = (count: number) =>
    Array.from({ length: count }, () => cluster.writes.vote(ballot).catch(() => {}));
  const waiting = queue(1);
  await setImmediate();
  await setImmediate();
  waiting.push(...queue(limits.queuedItems));

  const { status, headers, body } = await api.put(`/v1/photos/${stuck.id}/votes/bob`, { score: 1 });
  expect([status, body.code, headers.get('retry-after')]).toEqual([503, 'overloaded', '1']);
  expect(await api.vote(free, 'bob', 4)).toMatchObject({ rating: 4 });

  tcpRelays[ownerOf('alice')]!.restore();
  await Promise.all(waiting);
  expect((await api.get(`/v1/photos/${stuck.id}/votes/bob`)).status).toBe(404);
});
