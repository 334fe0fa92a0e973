import { spreadVotes, votesOn } from '../load/loads.ts';
import { inRounds } from '../measure/rounds.ts';
import { writeRates } from '../measure/trials.ts';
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
      return { hotVotes: await inRounds(writeRates(stage, { ...votesOn(() => id), sampleSize: 1000 })) };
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
