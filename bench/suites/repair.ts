import { spreadVotes } from '../load/loads.ts';
import { rateOf, underLoad } from '../load/wrk.ts';
import { secondsFor } from '../measure/clock.ts';
import { beside, inRounds } from '../measure/rounds.ts';
import { peakVoteRate } from '../measure/trials.ts';
import { query } from '../sides/postgres.ts';
import type { Suite } from '../suite.ts';

const groupBy = 'select rating, count(*) from rankshard.tallies group by rating';

export const repair: Suite = {
  data: 'plain',
  scenarios: {
    async rebuild(stage) {
      const cluster = await stage.rankshard();
      const rebuild = await inRounds({
        value: () => secondsFor(() => cluster.run('rebuild')),
        limit: () => secondsFor(() => Promise.all(cluster.shards.map((shard) => query(shard, groupBy)))),
      });
      return { rebuild };
    },

    async verify(stage) {
      const usual = await peakVoteRate(stage);
      const cluster = await stage.rankshard();
      const { totals } = await underLoad(cluster.api, spreadVotes(stage.gallery), () =>
        cluster.run('verify'),
      );
      return { votesInVerify: beside(rateOf(totals), usual) };
    },
  },
};
