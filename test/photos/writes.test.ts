import { expect, test } from 'vitest';
import { slotOf } from '../../core/hash.ts';
import { parsePhotoId } from '../../core/photo-id.ts';
import { listStart } from '../../core/sort-key.ts';
import type { Database } from '../../postgres/database.ts';
import { functions } from '../../postgres/sql-files.ts';
import { previewOutbox } from '../../shard-db/feed.ts';
import { findKey, findKeys, readPhotos } from '../../shard-db/photos/reads.ts';
import { listPhotoVotes, listVoterVotes, readVotes } from '../../shard-db/photos/votes.ts';
import {
  addPhotos,
  castVotes,
  deletePhotos,
  patchPhotos,
  restatePhotos,
} from '../../shard-db/photos/writes.ts';
import { readPhotosBarredTo, readTagMembers, readTallies, scanList } from '../../shard-db/ranking.ts';
import { createCluster } from '../support/cluster.ts';
import { connect } from '../support/databases.ts';

const photo = parsePhotoId('8edd-1');
const alice = { slot: 0x8edd, user: 'alice', key: 'k', tags: [] };

/** The one shard of a cluster, holding one photo. */
async function shardWithPhoto() {
  const database = (await createCluster({ shards: 1 })).shards[0]!;
  const shard = { id: 1, name: 'shard-1', database };
  await addPhotos(shard, [alice]);
  return shard;
}

const waitingForLock = async (database: Database) =>
  (
    await database.query(
      `select from pg_stat_activity where datname = current_database() and wait_event = 'advisory'`,
    )
  ).length;

test('a shard refuses every read and write of a slot that it does not own', async () => {
  const shard = await shardWithPhoto();
  await shard.database.query(`update rankshard.owned_slots set slots = '[0,100)'`);
  const slots = [{ from: 0, to: 65_536 }];
  const after = listStart('top');

  const written = await Promise.all([
    castVotes(shard, [{ photo, voter: 'v', score: 10_000 }]),
    addPhotos(shard, [alice]),
    patchPhotos(shard, [{ id: photo, patch: { hidden: true } }]),
    deletePhotos(shard, [photo]),
    restatePhotos(shard, [{ id: photo }]),
  ]);
  expect(written).toMatchObject(
    Array(5).fill({ results: [{ code: 'wrong_shard' }], writtenAt: { position: 1 } }),
  );

  const read = await Promise.allSettled([
    readPhotos(shard, [photo]),
    readTallies(shard, slots[0]!, 0, 10),
    findKeys(shard, [alice]),
    findKey(shard, slots, ['k'], '', true, 10),
    readVotes(shard, [{ photo, voter: 'v' }]),
    listPhotoVotes(shard, photo, [null, ''], 10),
    listVoterVotes(shard, slots, 'v', after, 10),
    readTagMembers(shard, [{ slot: slotOf('hello'), tag: 'hello', after: 0 }], 10),
    scanList(shard, slots, 'top', after, after, 10),
    readPhotosBarredTo(shard, slots, 'v', [photo]),
  ]);
  expect(read).toMatchObject(Array(read.length).fill({ reason: { code: 'wrong_shard' } }));
});

test('a write that waited for the lock sees the fence that went up meanwhile', async () => {
  const shard = await shardWithPhoto();
  let vote: ReturnType<typeof castVotes> | undefined;
  await shard.database.transaction(async (mover) => {
    await mover.query(`select ${functions}.take_write_lock()`);
    vote = castVotes(shard, [{ photo, voter: 'v', score: 10_000 }]);
    await expect.poll(() => waitingForLock(shard.database)).toBe(1);
    await mover.query('update rankshard.owned_slots set fenced = true');
  });
  expect((await vote)?.results).toMatchObject([{ code: 'wrong_shard' }]);
  expect((await readPhotos(shard, [photo])).photos).toMatchObject([{ rating: null }]);
});

test('a database whose default isolation is too high is refused, with the remedy', async () => {
  const shard = await shardWithPhoto();
  const database = connect(`${shard.database.url}?options=-c default_transaction_isolation=serializable`);
  await expect(deletePhotos({ ...shard, database }, [photo])).rejects.toThrow(
    /default_transaction_isolation/,
  );
});

test('a write whose deadline passes while it waits for the lock is refused', async () => {
  const { database } = await shardWithPhoto();
  let late: Promise<unknown> | undefined;
  await database.transaction(async (holder) => {
    await holder.query(`select ${functions}.take_write_lock()`);
    const deadlineMs = Date.now() + 500;
    late = database
      .query(
        `call ${functions}.begin_call(0, ${deadlineMs}); select ${functions}.delete_photos('{${photo}}')`,
      )
      .catch((problem) => problem.message);
    await expect.poll(() => Date.now()).toBeGreaterThan(deadlineMs);
  });
  expect(await late).toContain('missed its deadline');
  expect(await database.query('select from rankshard.photos')).toHaveLength(1);
});

test('plans made while the tables were empty and analyzed still look rows up by key', async () => {
  const shard = await shardWithPhoto();
  await shard.database.query('analyze');
  const rowsRead = await shard.database.transaction(async (client) => {
    const cast = (voter: string) =>
      client.query(`select ${functions}.cast_votes($1, $2, $3)`, [
        [photo, photo],
        [voter, 'same'],
        [10_000, 20_000],
      ]);
    const count = async () => {
      const { rows } = await client.query(
        `select sum(pg_stat_get_xact_tuples_returned(oid))::int as read from pg_class where relname ~ '^(photos|tallies|votes)'`,
      );
      return rows[0].read;
    };
    await cast('first');
    await client.query(`select ${functions}.add_photos($1)`, [
      JSON.stringify(Array(2000).fill({ ...alice, key: null })),
    ]);
    await client.query(
      `insert into rankshard.votes select $1, n, 30000, false, n from generate_series(1, 2000) n`,
      [photo],
    );
    const before = await count();
    await cast('second');
    return (await count()) - before;
  });
  expect(rowsRead).toBeLessThan(20);
});

test('an outbox is not previewed across a grant of slots, or from a place that was trimmed', async () => {
  const shard = await shardWithPhoto();
  const vote = (voter) => castVotes(shard, [{ photo, voter, score: 10_000 }]);
  await vote('first');
  expect(await previewOutbox(shard, 1, 100)).toMatchObject({ position: 2, changes: [{}] });

  await shard.database.query(
    `insert into rankshard.outbox (position, token, size, changes) values (3, 3, 0, '[]')`,
  );
  await vote('second');
  expect(await previewOutbox(shard, 1, 100)).toBeUndefined();
  expect(await previewOutbox(shard, 3, 100)).toMatchObject({ position: 4 });

  await shard.database.query('delete from rankshard.outbox where position <= 3');
  expect(await previewOutbox(shard, 3, 100)).toBeUndefined();
});
