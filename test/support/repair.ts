import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { findPostgres } from '../../cli/local/programs.ts';
import { sleep } from '../../core/condition.ts';
import type { Findings } from '../../core/schemas/repair.ts';
import type { Database } from '../../postgres/database.ts';
import type { Api } from './api.ts';
import { defer } from './cleanup.ts';
import type { TestCluster } from './cluster.ts';
import { emptyDatabase, sharedServer } from './databases.ts';

/** Without it, the writes would take the processor from the work that they are meant to race. */
const restMs = 25;

/** Starts a verify or a rebuild through HTTP, and waits for what it finds. */
export async function inspect(site: TestCluster, kind: 'verify' | 'rebuild', body?: object) {
  const { id } = await site.api.ok('POST', `/v1/admin/${kind}`, body);
  return site.cluster.tasks.own.resultOf<Findings>(id);
}

export async function expectClean(site: TestCluster): Promise<void> {
  expect((await inspect(site, 'verify')).differences).toEqual([]);
  const miscounted = `select slot from rankshard.serials s
    where slot <@ (select range_agg(slots) from rankshard.owned_slots) and photos <> (
      select count(*) from rankshard.photos where id between slot::bigint << 32 and (slot::bigint << 32) + 2147483647)`;
  for (const shard of site.shards) expect(await shard.query(miscounted)).toEqual([]);
}

/** Photos rated from 5 downwards. All have the tag `all`, and every other one `even`. */
export function addGallery(api: Api, count: number) {
  return Promise.all(
    Array.from({ length: count }, (_, n) =>
      api.addPhoto({ base: { rating: (500 - 5 * n) / 100 }, tags: n % 2 ? ['all'] : ['all', 'even'] }),
    ),
  );
}

/** Runs `write` over and over on a few lanes, with short rests. The function returned stops that, and fails if any write did. */
export function keepWriting(write: (n: number) => Promise<unknown>, lanes = 2): () => Promise<number> {
  let [count, isStopped] = [0, false];
  const done = Promise.allSettled(
    Array.from({ length: lanes }, async () => {
      for (; !isStopped; await sleep(restMs)) await write(count++);
    }),
  );
  const stop = () => {
    isStopped = true;
    return done;
  };
  defer(stop);
  return async () => {
    for (const lane of await stop()) if (lane.status === 'rejected') throw lane.reason;
    return count;
  };
}

/** Takes a `pg_dump`. The function returned puts it back, under whatever is running. */
export async function backUp(database: Database): Promise<() => Promise<void>> {
  const restore = await dump(database);
  return async () => replace(database, await restore());
}

/** A dump, restored into a new database. */
export async function copyOf(database: Database): Promise<Database> {
  return (await dump(database))();
}

async function dump(database: Database): Promise<() => Promise<Database>> {
  const bin = dirname(await realpath(join(await findPostgres(), 'postgres')));
  const { stdout: input } = await execa(join(bin, 'pg_dump'), [database.url]);
  return async () => {
    const copy = await emptyDatabase();
    await execa(join(bin, 'psql'), ['--no-psqlrc', '--set=ON_ERROR_STOP=1', copy.url], { input });
    return copy;
  };
}

export async function lose(database: Database): Promise<void> {
  await replace(database, await emptyDatabase());
}

async function replace(database: Database, copy: Database): Promise<void> {
  const [name, copyName] = [database, copy].map(({ url }) => new URL(url).pathname.slice(1));
  const server = sharedServer();
  await server.query(`drop database ${name} with (force)`);
  await server.query(`alter database ${copyName} rename to ${name}`);
}
