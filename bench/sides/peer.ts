import { hash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Redis } from 'ioredis';
import { from as copyFrom } from 'pg-copy-streams';
import type { PostgresServer } from '../../cli/local/postgres-server.ts';
import { RedisServer } from '../../cli/local/redis-server.ts';
import { formatPhotoId } from '../../core/photo-id.ts';
import type { Gallery, Photo } from '../data/gallery.ts';
import type { Api } from '../load/api.ts';
import { options } from '../options.ts';
import { boardOf, scoreOf } from '../peer/boards.ts';
import { peerProgram, startHttpServer } from './http-server.ts';
import { connected, query, startPostgres } from './postgres.ts';
import { restoreSeed } from './seed-cache.ts';
import type { Side } from './side.ts';

/** Starts the peer's PostgreSQL, Redis and HTTP server, holding the gallery. */
export async function startPeer(side: Side, gallery: Gallery): Promise<Api> {
  const name = `peer-${gallery.tagged ? 'tagged' : 'plain'}-${gallery.size}`;
  await restoreSeed(side, name, ['bench/peer/sql'], async () => {
    await fillPostgres(await startPostgres(side, 'postgres'), gallery);
  });
  const postgres = await startPostgres(side, 'postgres');
  const redis = await side.own(RedisServer.start(join(side.folder, 'redis')));
  await fillRedis(redis, gallery);

  const key = randomBytes(32).toString('base64url');
  await query(postgres, `insert into keys values ($1, 'app')`, [hash('sha256', key)]);
  const env = {
    DATABASE_URL: postgres.url(),
    REDIS_URL: redis.url(),
    CONNECTIONS: `${options.peerConnections}`,
  };
  return (await startHttpServer(side, { args: peerProgram('server.ts'), env, key })).api;
}

async function fillPostgres(postgres: PostgresServer, gallery: Gallery): Promise<void> {
  const copy = `
    copy photos (id, owner, key, title, url, tags, added_at, rating, score_sum, votes, base_rating, base_votes)
    from stdin`;
  const line = ({ id, user, key, title, url, tags, addedAt, rating, votes }: Photo) =>
    `${[id, user, key, title, url, `{${tags}}`, addedAt, rating, rating * votes, votes, rating, votes].join('\t')}\n`;
  function* text(): Generator<string> {
    for (const batch of gallery.batches(1000)) yield batch.map(line).join('');
  }
  await query(postgres, await readFile(new URL('../peer/sql/schema.sql', import.meta.url), 'utf8'));
  await connected(postgres, (client) => pipeline(text, client.query(copyFrom(copy))));
  await query(postgres, 'vacuum analyze photos');
}

async function fillRedis(server: RedisServer, gallery: Gallery): Promise<void> {
  const redis = new Redis(server.url(), { enableAutoPipelining: true });
  for (const batch of gallery.batches(20_000)) {
    const boards = new Map<string, string[]>();
    for (const { id, tags, rating, addedAt } of batch) {
      const entry = [String(scoreOf(rating, Date.parse(addedAt) / 1000)), formatPhotoId(id)];
      for (const board of [boardOf(), ...tags.map(boardOf)]) {
        if (!boards.get(board)?.push(...entry)) boards.set(board, [...entry]);
      }
    }
    await Promise.all([...boards].map(([board, entries]) => redis.zadd(board, ...entries)));
  }
  redis.disconnect();
}
