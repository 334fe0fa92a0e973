import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import type { TestProject } from 'vitest/node';
import { PostgresServer } from '../../cli/local/postgres-server.ts';

declare module 'vitest' {
  interface ProvidedContext {
    sharedServerUrl: string;
  }
}

/** Brings the built command line up to date, and starts the server that holds the databases of most tests. */
export default async function setup(project: TestProject) {
  await execa('npm', ['run', 'build'], { cwd: project.config.root });
  const folder = await mkdtemp(join(tmpdir(), 'rankshard-test-'));
  const server = await PostgresServer.start(folder, {
    fsync: 'off',
    full_page_writes: 'off',
    max_connections: 400,
    max_wal_size: '256MB',
  });
  project.provide('sharedServerUrl', server.url());
  return async () => {
    await server.stop();
    await rm(folder, { recursive: true });
  };
}
