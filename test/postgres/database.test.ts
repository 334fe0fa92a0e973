import { rm } from 'node:fs/promises';
import pg from 'pg';
import { expect, test } from 'vitest';
import { limits } from '../../core/limits.ts';
import { Database } from '../../postgres/database.ts';
import { isSqlError } from '../../postgres/errors.ts';
import { defer } from '../support/cleanup.ts';
import { connect, emptyDatabase, migratedDatabase } from '../support/databases.ts';
import { fileWith } from '../support/files.ts';
import { startTcpRelay } from '../support/tcp-relay.ts';

async function behindRelay() {
  const relay = await startTcpRelay((await emptyDatabase()).url);
  const database = new Database('shard-9', relay.url);
  defer(() => database.close());
  const ask = () =>
    database.query('select 1').then(
      () => 'answered',
      (problem) => problem.message,
    );
  return { relay, ask };
}

test('only so many calls wait for a connection', async () => {
  const { relay, ask } = await behindRelay();
  relay.hang();
  const waiting = Array.from({ length: 8 + 2 * limits.waitingPolls }, ask);
  expect(await ask()).toBe('shard-9 has too much work waiting. Try again shortly.');
  relay.cut();
  expect((await Promise.all(waiting)).join()).not.toContain('too much work');
});

test('once a server has gone silent, one call waits for it and the others are refused', async () => {
  const { relay, ask } = await behindRelay();
  relay.hang();
  expect(await ask()).toContain('timeout');
  const probe = ask();
  expect(await ask()).toBe('shard-9 is unavailable: it has stopped answering.');

  relay.restore();
  expect(await probe).toBe('answered');
  expect(await Promise.all([ask(), ask()])).toEqual(['answered', 'answered']);
});

test('a certificate file that goes missing fails the calls that need a connection, and not the process', async () => {
  const certificate = await fileWith('ca.pem', '');
  const database = connect(`${(await emptyDatabase()).url}?sslmode=disable&sslrootcert=${certificate}`);
  await database.query('select 1');
  await rm(certificate);
  expect(await Promise.allSettled([database.query('select 1'), database.query('select 2')])).toMatchObject([
    { status: 'fulfilled' },
    { reason: { code: 'unavailable', message: expect.stringContaining('ca.pem') } },
  ]);
});

test("a role that may not use our tables is a fault in the set-up, and not rankshard's", async () => {
  const index = await migratedDatabase('index');
  const asOther = index.transaction((client) =>
    client.query('set local role pg_monitor; select rankshard.rank_of(3)'),
  );
  await expect(asOther).rejects.toMatchObject({
    code: 'misconfigured',
    message: expect.stringContaining('index: permission denied for schema rankshard'),
  });
});

test('our own errors keep their connection, in any language of the server', () => {
  const error = (severity, code) => Object.assign(new pg.DatabaseError('', 0, 'error'), { severity, code });
  expect([error('FEHLER', 'RS000'), error('ВАЖНО', '57P01')].map(isSqlError)).toEqual([true, false]);
});
