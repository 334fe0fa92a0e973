import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { inject } from 'vitest';
import { PostgresServer, type PostgresSettings } from '../../cli/local/postgres-server.ts';
import { RedisServer } from '../../cli/local/redis-server.ts';
import { defer } from './cleanup.ts';

/** An empty folder, removed after the test. */
export async function temporaryFolder(parent = inject('scratchFolder')): Promise<string> {
  const folder = await mkdtemp(join(parent, 'rankshard-test-'));
  defer(() => rm(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}

/** A server of the test's own, to kill or pause. A kill loses nothing without fsync: only a power cut would. */
export async function startPostgres(settings: PostgresSettings = {}): Promise<PostgresServer> {
  const folder = await temporaryFolder();
  await execa('cp', ['-a', `${inject('newServerFolder')}/.`, folder]);
  const server = await PostgresServer.start(folder, {
    fsync: 'off',
    shared_buffers: '32MB',
    ...settings,
  });
  defer(() => server.stop());
  return server;
}

/** A Redis server of the test's own. */
export async function startRedis(): Promise<RedisServer> {
  const server = await RedisServer.start(await temporaryFolder());
  defer(() => server.stop());
  return server;
}
