import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { from as copyFrom, to as copyTo } from 'pg-copy-streams';
import type { PostgresServer } from '../../cli/local/postgres-server.ts';
import { spreadVotes } from '../load/loads.ts';
import { type Load, rateOf, underLoad } from '../load/wrk.ts';
import { latenciesDuring, secondsFor } from '../measure/clock.ts';
import { beside } from '../measure/rounds.ts';
import { percentile } from '../measure/statistics.ts';
import { options } from '../options.ts';
import { connected, query, startPostgres } from '../sides/postgres.ts';
import type { Stage } from '../stage.ts';
import type { Suite } from '../suite.ts';

const lightVotesPerSecond = 1000;

export const move: Suite = {
  data: 'voted',
  long: true,
  scenarios: {
    async 'add-shard'(stage) {
      const { added, usual, moving } = await addShard(stage, 'added-shard', spreadVotes(stage.gallery));
      const [target] = (await stage.rankshard()).shards;
      return {
        move: beside(moving.seconds, await copySeconds(added, target!)),
        votesInMove: beside(moving.voteRate, usual.voteRate),
        longestVoteInMove: beside(moving.longestVoteMs, usual.longestVoteMs),
        longestReadInMove: beside(moving.longestReadMs, usual.longestReadMs),
      };
    },

    /** Under full load the longest wait is mostly the queue's. A light load shows the fence's own. */
    async pauses(stage) {
      const load = { ...spreadVotes(stage.gallery), perSecond: lightVotesPerSecond };
      const { usual, moving } = await addShard(stage, 'next-shard', load);
      return {
        writePause: beside(moving.longestVoteMs, usual.longestVoteMs),
        readPause: beside(moving.longestReadMs, usual.longestReadMs),
      };
    },
  },
};

async function addShard(stage: Stage, name: string, votes: Load) {
  const cluster = await stage.rankshard();
  const added = await startPostgres(cluster.side, name);
  await underTraffic(stage, votes, () => sleep(1000 * options.warmUp));
  const usual = await underTraffic(stage, votes, () => sleep(1000 * options.totalSeconds));
  const moving = await underTraffic(stage, votes, () => cluster.run('shard', 'add', added.url()));

  const hot = await query(added, 'select from rankshard.photos where id = $1', [
    stage.gallery.inLastSlot().id,
  ]);
  if (hot.length === 0)
    throw new Error('The photo with a tenth of the votes was not among those that moved.');
  await cluster.caughtUp();
  return { added, usual, moving };
}

/** Runs `work` under votes, and reads of a kind that must reach a shard. */
async function underTraffic(stage: Stage, votes: Load, work: () => Promise<unknown>) {
  const { api } = await stage.rankshard();
  const read = () => api.get(`/v1/photos/${stage.gallery.randomId()}/votes?limit=1`);
  const { value, totals } = await underLoad(api, votes, () => {
    const seconds = secondsFor(work);
    return Promise.all([seconds, latenciesDuring(seconds, read)]);
  });
  const [seconds, readsMs] = value;
  return {
    seconds,
    voteRate: rateOf(totals),
    longestVoteMs: totals.longestMs,
    longestReadMs: percentile(readsMs, 100),
  };
}

/** Copies the rows that moved into tables with the same indexes, on another server. */
async function copySeconds(source: PostgresServer, target: PostgresServer): Promise<number> {
  return secondsFor(async () => {
    for (const table of ['photos', 'tallies', 'votes']) {
      await query(target, `create table public.copied_${table} (like rankshard.${table} including all)`);
      await connected(source, (from) =>
        connected(target, (to) =>
          pipeline(
            from.query(copyTo(`copy rankshard.${table} to stdout`)),
            to.query(copyFrom(`copy public.copied_${table} from stdin`)),
          ),
        ),
      );
    }
  });
}
