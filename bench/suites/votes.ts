import { spreadVotes, votesOn } from '../load/loads.ts';
import { inRounds } from '../measure/rounds.ts';
import { emptyRouteRate, writeRates } from '../measure/trials.ts';
import { costsOfVote } from '../measure/vote-cost.ts';
import type { Suite } from '../suite.ts';

export const votes: Suite = {
  data: 'plain',
  scenarios: {
    async spread(stage) {
      return { spreadVotes: await inRounds(writeRates(stage, spreadVotes(stage.gallery))) };
    },

    async hot(stage) {
      const id = stage.gallery.randomId();
      const load = { ...votesOn(() => id), sampleSize: 1000 };
      return { hotVotes: await inRounds({ limit: emptyRouteRate(stage, load), ...writeRates(stage, load) }) };
    },

    async lone(stage) {
      return {
        loneVotes: await inRounds(writeRates(stage, { ...spreadVotes(stage.gallery), connections: 1 })),
      };
    },

    async cpu(stage) {
      const { proxy, shards, index } = await costsOfVote(stage);
      return { proxyCpu: proxy, shardCpu: shards, indexCpu: index };
    },
  },
};
