import { setTimeout as sleep } from 'node:timers/promises';
import type { Board } from '../data/boards.ts';
import { callRate, runCallers, withSteadyCalls } from '../load/callers.ts';
import { readers, runVotes } from '../measure/app-trials.ts';
import { rowsInRounds, type Trial, type Trials } from '../measure/rounds.ts';
import type { Suite } from '../suite.ts';

const spansPerSecond = 500;
/** Longer than a read waits for its board, so that a run has those that give up too. */
const runLength = 5;
/** Lets the builds that a run has left behind end, so that they do not slow the next. */
const drainMs = 3000;

/** What others lose while a `read` key asks for ever new time spans, beside as many reads of one span. */
export const spanFlood: Suite = {
  data: 'tagged',
  scenarios: {
    async 'span-flood'(stage) {
      const { gallery } = stage;
      const cluster = await stage.rankshard();
      const { client } = cluster;
      const since = gallery.startOfNewest(0.1);
      const inUse: Board = { sort: 'hot', since };
      for (const board of [inUse, { since }]) await runCallers(1, 1, () => client.top(board));

      let spans = 0;
      /** Each run has a new key, with its whole allowance. Without retries, all runs send as many requests. */
      function whileAsking(stepMs: number, trial: Trial): Trial {
        return async (seconds) => {
          const asker = await cluster.newClient('read', { retries: 0 });
          const ask = () =>
            asker
              .top({ since: new Date(Date.parse(since) + stepMs * ++spans).toISOString() })
              .catch((error) => {
                if (error.status !== 503 || stepMs === 0) throw error;
              });
          await asker.top();
          const rate = await withSteadyCalls(spansPerSecond, ask, () => trial(seconds));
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
          votesInFlood: besideFlood(async (seconds) =>
            callRate(await runVotes(cluster, 128, seconds, () => gallery.randomId())),
          ),
          pagesInFlood: besideFlood(async (seconds) =>
            callRate(await runCallers(readers, seconds, () => client.top(inUse))),
          ),
        },
        runLength,
      );
    },
  },
};
