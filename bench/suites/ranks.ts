import { hundredRanks, pipelinedReads } from '../load/loads.ts';
import { rateOf, runLoad } from '../load/wrk.ts';
import { peakMegabytes } from '../measure/processes.ts';
import { inRounds } from '../measure/rounds.ts';
import { readRates } from '../measure/trials.ts';
import { viewOf } from '../sides/rankshard.ts';
import type { Suite } from '../suite.ts';

export const ranks: Suite = {
  data: 'plain',
  scenarios: {
    async rank(stage) {
      const load = pipelinedReads(() => `/v1/photos/${stage.gallery.randomId()}/rank`);
      await stage.expectSameReply(load.request());
      const limit = async (seconds: number) => rateOf(await runLoad(await stage.emptyRoute(), load, seconds));
      return { rank: await inRounds({ limit, ...readRates(stage, load) }) };
    },

    async 'hundred-ranks'(stage) {
      const load = hundredRanks(stage.gallery);
      await stage.expectSameReply(load.request());
      return { hundredRanks: await inRounds(readRates(stage, load)) };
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
