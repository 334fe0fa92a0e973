import { expect, test } from 'vitest';
import { type PackedChange, unpackChange } from '../../core/change.ts';
import { followFeed, readProgress } from '../../index-db/feed/batches.ts';
import { applyRatingCommands, readCounters } from '../../index-db/ranking/counters.ts';
import { RatingCommands } from '../../index-db/ranking/rating-commands.ts';
import type { Database } from '../../postgres/database.ts';
import { createCluster } from '../support/cluster.ts';

function command(photo: number, oldRating: number | null, rating: number | null): PackedChange {
  return [
    oldRating === null ? 'added' : 'rated',
    photo,
    0,
    false,
    'u',
    null,
    [],
    rating,
    oldRating,
    1,
    oldRating,
    null,
    rating,
  ];
}

/** Applies commands as the span that follows `position`. */
function apply(index: Database, source: number, position: number, ...commands: PackedChange[]) {
  const span = { position: position + 1, token: 0, size: commands.length, changes: JSON.stringify(commands) };
  return applyRatingCommands(
    index,
    source,
    { position, token: 0 },
    span,
    new RatingCommands(commands.map(unpackChange)),
  );
}

test('a new photo needs no old rating, and the best has rank 1', async () => {
  const { index } = await createCluster();
  expect(await index.value('rank_of', 5)).toBe(1);
  await apply(index, 1, 0, command(1, null, 50_000), command(2, null, 42_000), command(3, null, 42_000));
  expect(await Promise.all([5, 4.2, 4.1999].map((rating) => index.value('rank_of', rating)))).toEqual([
    1, 2, 4,
  ]);
  await expect(index.value('rank_of', 9.5)).rejects.toThrow('outside 1..5');
});

test('the same span twice is counted once, and one that skips ahead not at all', async () => {
  const { index } = await createCluster();
  const results = await Promise.all(
    [0, 0, 0, 5].map((position) => apply(index, 1, position, command(1, null, 30_000))),
  );
  expect(results.filter(Boolean)).toHaveLength(1);
  expect(await readCounters(index)).toMatchObject({
    ratings: [30_000],
    counts: [1],
    progress: { lastPosition: 1 },
  });
});

test('a rating of 9.5 is refused, and the feed goes on with no gap', async () => {
  const { index } = await createCluster();
  const start = await readProgress(index);
  expect(await followFeed(index, start)).toEqual([]);
  await expect(apply(index, 1, 0, command(1, null, 95_000))).rejects.toThrow('outside 1..5');
  expect(await followFeed(index, start)).toEqual([]);

  await apply(index, 1, 0, command(1, null, 45_000));
  expect(await followFeed(index, start)).toMatchObject([
    { header: { batch: start.batch + 1, lastPosition: 1 } },
  ]);
});

test('eight sources moving photos among five ratings never deadlock', async () => {
  const { index } = await createCluster({ shards: 1 });
  await index.query('insert into rankshard.checkpoints (source) select generate_series(2, 8)');
  const ratingAt = (source: number, step: number) => 10_000 * (1 + ((source * step + source) % 5));
  await Promise.all(
    [1, 2, 3, 4, 5, 6, 7, 8].map(async (source) => {
      for (let step = 0; step < 25; step++) {
        await apply(
          index,
          source,
          step,
          command(source, step === 0 ? null : ratingAt(source, step - 1), ratingAt(source, step)),
        );
      }
    }),
  );
  expect(await readCounters(index)).toMatchObject({
    ratings: [10_000],
    counts: [8],
    progress: { lastPosition: 200 },
  });
});

test('a follower whose batch was replaced is told so', async () => {
  const { index } = await createCluster();
  const { batch, token } = await readProgress(index);
  await expect(followFeed(index, { batch, token: token + 1 })).rejects.toMatchObject({ code: 'rewound' });
});

test('votes below the top table are only counted, unless the table has come to take them', async () => {
  const { index } = await createCluster();
  await apply(index, 1, 0, command(1, null, 20_000));
  const vote = [command(1, 20_000, 30_000)];
  const span = { position: 2, token: 0, size: 1, changes: JSON.stringify(vote) };
  const applyBelow = (reach: number) =>
    applyRatingCommands(
      index,
      1,
      { position: 1, token: 0 },
      span,
      new RatingCommands(vote.map(unpackChange), reach),
    );
  expect(await applyBelow(40_000)).toBeUndefined();
  expect(await readCounters(index)).toMatchObject({ ratings: [20_000] });

  await index.query(
    `update rankshard.lists set floor = '{-40000,0,0}', filling_to = '{-40000,0,0}' where name = 'top'`,
  );
  expect(await applyBelow(40_000)).toMatchObject({ reach: 40_000 });
  expect(await readCounters(index)).toMatchObject({ ratings: [30_000], progress: { lastPosition: 2 } });
});
