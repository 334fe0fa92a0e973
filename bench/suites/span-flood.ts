import { setTimeout as sleep } from 'node:timers/promises';
import type { Board } from '../data/boards.ts';
import { callRate, type Ranking, runCallers, withSteadyCalls } from '../load/callers.ts';
import { readers, runVotes } from '../measure/app-trials.ts';
import { rowsInRounds, type Trial, type Trials } from '../measure/rounds.ts';
import type { Stage } from '../stage.ts';
import type { Suite } from '../suite.ts';

const asksPerSecond = 500;
/** Longer than a read waits for its board, so that a run has those that give up too. */
const runLength = 5;
/** Lets the builds that a run has left behind end, so that they do not slow the next. */
const drainMs = 3000;

/** What others lose while a `read` key asks for ever new time spans, beside as many reads of one span. */
export const spanFlood: Suite = {
  data: 'tagged',
  scenarios: {
    /** Each run has a new key, with its whole allowance. */
    async 'rare-spans'(stage) {
      const { votes, pages } = await inFlood(stage, 1, () => newAsker(stage));
      return { votesInFlood: votes, pagesInFlood: pages };
    },

    /** All runs share a key, so the warm-up spends the full speed that a key gets once. */
    async 'popular-spans'(stage) {
      const asker = await newAsker(stage);
      const { votes, pages } = await inFlood(stage, 20, async () => asker);
      return { votesInPopularFlood: votes, pagesInPopularFlood: pages };
    },
  },
};

/** Without retries, all runs send as many requests. */
async function newAsker(stage: Stage): Promise<Ranking> {
  return (await stage.rankshard()).newClient('read', { retries: 0 });
}

async function inFlood(stage: Stage, asksPerSpan: number, askerOfRun: () => Promise<Ranking>) {
  const { gallery } = stage;
  const cluster = await stage.rankshard();
  const { client } = cluster;
  const since = gallery.startOfNewest(0.1);
  const inUse: Board = { sort: 'hot', since };
  for (const board of [inUse, { since }]) await runCallers(1, 1, () => client.top(board));

  let asks = 0;
  function whileAsking(stepMs: number, trial: Trial): Trial {
    return async (seconds) => {
      const asker = await askerOfRun();
      const ask = () => {
        const sinceMs = Date.parse(since) + stepMs * Math.ceil(++asks / asksPerSpan);
        return asker.top({ since: new Date(sinceMs).toISOString() }).catch((error) => {
          if (error.status !== 503 || stepMs === 0) throw error;
        });
      };
      await asker.top({});
      const rate = await withSteadyCalls(asksPerSecond, ask, () => trial(seconds));
      await sleep(drainMs);
      return rate;
    };
  }
  const besideFlood = (trial: Trial): Trials => ({
    value: whileAsking(1, trial),
    limit: whileAsking(0, trial),
  });

  return rowsInRounds(
    {
      votes: besideFlood(async (seconds) =>
        callRate(await runVotes(cluster, 128, seconds, () => gallery.randomId())),
      ),
      pages: besideFlood(async (seconds) =>
        callRate(await runCallers(readers, seconds, () => client.top(inUse))),
      ),
    },
    runLength,
  );
}
