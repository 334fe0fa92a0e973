import { spreadVotes, votesOn } from '../load/loads.ts';
import { cpuSeconds } from '../measure/processes.ts';
import { inRounds } from '../measure/rounds.ts';
import { runWrites, writeRates } from '../measure/trials.ts';
import { options } from '../options.ts';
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
      const cluster = await stage.rankshard();
      const load = spreadVotes(stage.gallery);
      await runWrites(cluster, load, options.warmUp);
      const parts = [[cluster.proxy.process], cluster.shards, [cluster.index]];
      const cpuNow = () => parts.map((servers) => cpuSeconds(servers.map(({ pid }) => pid)));
      const before = cpuNow();
      const { requests } = await runWrites(cluster, load, options.totalSeconds);
      const [proxyCpu, shardCpu, indexCpu] = cpuNow().map((after, part) => ({
        value: (1e6 * (after - before[part]!)) / requests,
      }));
      return { proxyCpu, shardCpu, indexCpu };
    },
  },
};
