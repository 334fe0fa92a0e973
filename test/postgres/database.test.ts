import { expect, test } from 'vitest';
import { limits } from '../../core/limits.ts';
import { Database } from '../../postgres/database.ts';
import { defer } from '../support/cleanup.ts';
import { emptyDatabase } from '../support/databases.ts';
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
