import { hundredRanks, pipelinedReads } from '../load/loads.ts';
import { peakMegabytes } from '../measure/processes.ts';
import { inRounds } from '../measure/rounds.ts';
import { emptyRouteRate, readRates } from '../measure/trials.ts';
import { viewOf } from '../sides/rankshard.ts';
import type { Suite } from '../suite.ts';

export const ranks: Suite = {
  data: 'plain',
  scenarios: {
    async rank(stage) {
      const load = pipelinedReads(() => `/v1/photos/${stage.gallery.randomId()}/rank`);
      await stage.expectSameReply(load.request());
      return { rank: await inRounds({ limit: emptyRouteRate(stage, load), ...readRates(stage, load) }) };
    },

    async 'hundred-ranks'(stage) {
      const load = hundredRanks(stage.gallery);
      await stage.expectSameReply(load.request());
      return {
        hundredRanks: await inRounds({ limit: emptyRouteRate(stage, load), ...readRates(stage, load) }),
      };
    },

    async footprint(stage) {
      const { api, proxy } = await stage.rankshard();
      const view = await viewOf(api);
      return {
        viewMemory: { value: (view.bytes - view.fixedBytes) / stage.gallery.size },
        proxyMemory: { value: peakMegabytes(proxy.process.pid) },
        proxyReady: { value: proxy.secondsToReady },
      };
    },
  },
};
