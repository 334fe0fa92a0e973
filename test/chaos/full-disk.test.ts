import { randomBytes } from 'node:crypto';
import { chmod, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { PostgresServer } from '../../cli/local/postgres-server.ts';
import { findPostgres } from '../../cli/local/programs.ts';
import { startCluster } from '../support/cluster.ts';
import { temporaryFolder } from '../support/servers.ts';

/**
 * Restarts a server so that it can write no file past 2 MB. PostgreSQL takes that for a full disk, and unlike a
 * small file system it needs no privilege.
 */
async function restartNearlyFull(server: PostgresServer): Promise<void> {
  const [real, bin] = [await findPostgres(), await temporaryFolder()];
  await chmod(bin, 0o755);
  await symlink(join(real, 'initdb'), join(bin, 'initdb'));
  await writeFile(join(bin, 'postgres'), `#!/bin/sh\nulimit -f 4096\nexec "${real}/postgres" "$@"\n`);
  await chmod(join(bin, 'postgres'), 0o755);
  await server.stop();
  vi.stubEnv('RANKSHARD_PG_BIN', bin);
  await server.start().finally(() => vi.unstubAllEnvs());
}

test('a full disk on a shard gives 503s, spares the other shard, and loses nothing', async () => {
  const { api, servers, shards } = await startCluster({ ownServers: true });
  const server = servers['shard-2']!;
  // The log goes on in a new file, which has room for 2 MB.
  await shards[1]!.query('select pg_switch_wal()');
  await restartNearlyFull(server);

  // The slot of alice is on shard-2, and that of bob on shard-1.
  const addLargePhoto = (user: string, key: string) =>
    api.post('/v1/photos', { user, key, meta: { noise: randomBytes(8000).toString('base64') } });
  await expect.poll(async () => (await addLargePhoto('alice', 'voted on')).status).toBeLessThan(300);
  const [{ id }] = await api.all('/v1/photos?user=alice&key=voted on');

  const acknowledged = { keys: ['voted on'], voters: [] as string[] };
  const refusals: number[] = [];
  for (let n = 0; refusals.length < 20 && n < 2000; n++) {
    const [photo, vote] = await Promise.all([
      addLargePhoto('alice', `${n}`),
      api.put(`/v1/photos/${id}/votes/${n}`, { score: 4 }),
    ]);
    if (photo.status === 201) acknowledged.keys.push(`${n}`);
    else refusals.push(photo.status);
    if (vote.status === 200) acknowledged.voters.push(`${n}`);
    else refusals.push(vote.status);
  }
  expect(acknowledged.voters.length).toBeGreaterThan(20);
  expect(new Set(refusals)).toEqual(new Set([503]));
  expect((await addLargePhoto('bob', 'elsewhere')).status).toBe(201);

  await server.kill();
  await server.start();
  await expect.poll(async () => (await api.get(`/v1/photos/${id}?fresh=true`)).status).toBe(200);
  const photos = await api.all('/v1/latest?limit=1000&fresh=true');
  const votes = await api.all(`/v1/photos/${id}/votes?limit=1000`);
  expect(photos.map(({ key }) => key)).toEqual(expect.arrayContaining(acknowledged.keys));
  expect(votes.map(({ voter }) => voter)).toEqual(expect.arrayContaining(acknowledged.voters));
  expect(await api.vote(id, 'one more', 4)).toMatchObject({ votes: votes.length + 1, rating: 4, rank: 1 });
});
