import { chmod, mkdtemp, rm, statfs, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import type { TestProject } from 'vitest/node';
import { createPostgresData } from '../../cli/local/postgres-folder.ts';
import { PostgresServer } from '../../cli/local/postgres-server.ts';
import { withDatabase } from '../../postgres/database.ts';
import { migrate } from '../../postgres/migrate.ts';

declare module 'vitest' {
  interface ProvidedContext {
    /** One for each worker, since making or dropping a database disturbs every connection to its server. */
    sharedServerUrls: string[];
    /** The folder of a server that has never run, to copy. */
    newServerFolder: string;
    /** Holds the tests' own folders. Its file system may be mounted noexec. */
    scratchFolder: string;
  }
}

const settings = {
  fsync: 'off',
  full_page_writes: 'off',
  max_connections: 150,
  autovacuum: 'off',
  max_wal_size: '256MB',
  // Creating and dropping a database each go through all the buffers.
  shared_buffers: '32MB',
  shared_preload_libraries: 'plpgsql',
};

/** Starts the servers that hold the databases of most tests. */
export default async function setup(project: TestProject) {
  const folder = await mkdtemp(join(await quickestPlace(), 'rankshard-test-'));
  await chmod(folder, 0o711);
  const [blank, templates] = [join(folder, 'blank'), join(folder, 'templates')];
  await createPostgresData(blank, false);
  await prepare(await startCopy(blank, templates));
  const servers = await Promise.all(
    Array.from({ length: project.vitest.config.maxWorkers }, (_, n) =>
      startCopy(templates, join(folder, `${n}`)),
    ),
  );
  project.provide('scratchFolder', folder);
  project.provide('newServerFolder', blank);
  project.provide(
    'sharedServerUrls',
    servers.map((server) => server.url()),
  );
  return async () => {
    await Promise.all(servers.map((server) => server.stop()));
    await rm(folder, { recursive: true });
  };
}

/** Every database is some hundreds of files, which memory makes and removes in a fraction of a disk's time. */
async function quickestPlace(): Promise<string> {
  const memory = '/dev/shm';
  const { bavail, bsize } = await statfs(memory).catch(() => ({ bavail: 0, bsize: 0 }));
  return bavail * bsize > 4e9 ? memory : tmpdir();
}

async function startCopy(original: string, folder: string): Promise<PostgresServer> {
  await execa('cp', ['-a', original, folder]);
  return PostgresServer.start(folder, settings);
}

/** Makes the databases that tests clone, and stops the server. */
async function prepare(server: PostgresServer): Promise<void> {
  const run = (name: string, text: string) =>
    withDatabase(name, server.url(name), (database) => database.query(text), { timeoutMs: 0 });
  for (const kind of ['index', 'shard'] as const) {
    const name = `template_${kind}`;
    await run('postgres', `create database ${name}`);
    await withDatabase(name, server.url(name), (database) => migrate(database, kind));
    // What is done here, no clone does again: clearing the catalog's dead rows, and then caching it in a file.
    await run(name, 'vacuum (full, freeze) pg_proc, pg_class, pg_attribute, pg_type, pg_depend, pg_index');
    await run(name, 'select');
  }
  // Tests log in thousands of times, and MD5 takes a fraction of the time that SCRAM does.
  const { password } = new URL(server.url());
  await run('postgres', `set password_encryption = md5; alter role current_user password '${password}'`);
  await server.stop();
  await writeFile(join(server.folder, 'data/pg_hba.conf'), 'host all,replication all 127.0.0.1/32 md5\n');
  // Or its copies would race for this port.
  await rm(join(server.folder, 'port'));
}
