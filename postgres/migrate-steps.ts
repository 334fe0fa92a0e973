import type pg from 'pg';
import type Postgrator from 'postgrator';
import { formatStamp, nextStamp, readStamp } from './schema-stamp.ts';
import {
  codeOf,
  type DatabaseKind,
  functions,
  migrationsPattern,
  readFunctions,
  schemaOf,
  sqlHash,
} from './sql-files.ts';

/** The steps of `migrate`. Each is safe to repeat. */

/** A migration that builds or drops an index while writes go on. PostgreSQL does that in no transaction. */
const concurrently = /(?<=^(?:create(?: unique)?|drop) index) concurrently\b/i;

export function isConcurrent(migration: Postgrator.Migration): boolean {
  return concurrently.test(codeOf(migration.getSql()));
}

/** The schemas that hold some release's functions, the last to be made first. */
export async function releaseSchemas(client: pg.ClientBase): Promise<string[]> {
  const { rows } = await client.query(
    `select nspname from pg_namespace where nspname ~ '^rankshard_[0-9a-f]{16}$' order by oid desc`,
  );
  return rows.map(({ nspname }) => nspname);
}

/** Leaves the functions of the release that the database now has, and those of this one. */
export async function dropOlderReleases(client: pg.ClientBase): Promise<void> {
  const stamp = await readStamp(client);
  const kept = stamp ? [schemaOf(stamp.hash), functions] : [];
  for (const schema of await releaseSchemas(client)) {
    if (kept.includes(schema)) continue;
    await dropFunctions(client, schema);
    await client.query(`drop schema ${schema}`);
  }
}

/** Never by cascade, which would take a user's view with it. */
export async function dropFunctions(client: pg.ClientBase, schema: string): Promise<void> {
  const { rows } = await client.query(
    `select string_agg(oid::regprocedure::text, ', ') as signatures from pg_proc
     where pronamespace = to_regnamespace($1) and oid is distinct from to_regprocedure('rankshard.rank_of(numeric)')`,
    [schema],
  );
  if (rows[0].signatures) await client.query(`drop routine ${rows[0].signatures}`);
}

/** The migrations that the database lacks, in order. */
export async function missingMigrations(
  client: pg.ClientBase,
  kind: DatabaseKind,
): Promise<Postgrator.Migration[]> {
  const migrator = await migratorOn(client, kind, (text) => text);
  await migrator.getMigrations();
  return migrator.getRunnableMigrations(await migrator.getDatabaseVersion(), await migrator.getMaxVersion());
}

/** Applies the migrations up to `version` in the caller's transaction, where an index is built the plain way. */
export async function applyMigrations(
  client: pg.ClientBase,
  kind: DatabaseKind,
  version = 'max',
): Promise<void> {
  await client.query('set local search_path = rankshard');
  const plainly = (text: string): string =>
    concurrently.test(codeOf(text)) ? codeOf(text).replace(concurrently, '') : text;
  await (await migratorOn(client, kind, plainly)).migrate(version);
}

/** Applies a concurrent migration. The connection is in no transaction, and must be closed afterwards. */
export async function applyConcurrently(
  client: pg.ClientBase,
  kind: DatabaseKind,
  migration: Postgrator.Migration,
): Promise<void> {
  // A pooler would pass a session's setting on to its other clients. It shows by giving out process ids of its own.
  await client.query(`select set_config('statement_timeout', '0', false) where pg_backend_pid() = $1`, [
    (client as unknown as { processID: number }).processID,
  ]);
  // A build that was interrupted leaves its index, which no query can use. Any other may be one that a user is building.
  const { rows } = await client.query(
    `select indexrelid::regclass as name from pg_index join pg_class on oid = indexrelid
     where relnamespace = 'rankshard'::regnamespace and not indisvalid and relname = $1`,
    [/ if not exists (\w+)/i.exec(codeOf(migration.getSql()))?.[1]],
  );
  for (const { name } of rows) await client.query(`drop index concurrently if exists ${name}`);
  await (await migratorOn(client, kind, (text) => text)).migrate(String(migration.version));
}

/** Loads this release's functions into their schema, and stamps the database as this release's. */
export async function loadFunctions(client: pg.ClientBase, kind: DatabaseKind): Promise<void> {
  await dropFunctions(client, functions);
  await client.query(`
    create schema if not exists ${functions};
    set local search_path = ${functions}, rankshard;
    set local check_function_bodies = off`);
  await client.query(readFunctions(kind));
  const stamp = nextStamp(await readStamp(client), kind, sqlHash);
  await client.query('select finish_loading_functions($1)', [formatStamp(stamp)]);
}

async function migratorOn(
  client: pg.ClientBase,
  kind: DatabaseKind,
  edit: (text: string) => string,
): Promise<Postgrator> {
  // Loaded here, so that the other commands start without it.
  const { default: Migrator } = await import('postgrator');
  return new Migrator({
    driver: 'pg',
    migrationPattern: migrationsPattern(kind),
    // A checksum also changes with a comment or a line end. A test holds released migrations as they are.
    validateChecksums: false,
    schemaTable: 'rankshard.migrations',
    execQuery: (text) => client.query(text),
    execSqlScript: async (text) => void (await client.query(edit(text))),
  });
}
