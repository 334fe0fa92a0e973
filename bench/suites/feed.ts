import { limits } from '../../core/limits.ts';
import type { Api } from '../load/api.ts';
import { spreadVotes } from '../load/loads.ts';
import { rateOf } from '../load/wrk.ts';
import { secondsFor, wakeUpMs } from '../measure/clock.ts';
import { probePhoto } from '../measure/propagation.ts';
import { inRounds } from '../measure/rounds.ts';
import { runWrites } from '../measure/trials.ts';
import type { Suite } from '../suite.ts';

type Records = { items: { position: number }[] };

const reader = '/v1/feed/readers/bench';

export const feed: Suite = {
  data: 'plain',
  scenarios: {
    async 'reader-latency'(stage) {
      const cluster = await stage.rankshard();
      const { api } = cluster;
      const { rerate } = await probePhoto(api);
      await cluster.caughtUp();
      await readFromNow(api);
      let last: Records = { items: [] };
      async function poll(): Promise<Records> {
        await acknowledge(api, last);
        last = await api.get<Records>(`${reader}/records?wait=10`);
        return last;
      }
      return { readerLatency: await inRounds({ value: (seconds) => wakeUpMs(seconds, poll, rerate) }) };
    },

    async 'reader-speed'(stage) {
      const cluster = await stage.rankshard();
      const writeVotes = async (seconds: number) =>
        rateOf(await runWrites(cluster, spreadVotes(stage.gallery), seconds));
      async function readVotes(seconds: number): Promise<number> {
        await readFromNow(cluster.api);
        await writeVotes(seconds);
        return readingRate(cluster.api);
      }
      return { readerSpeed: await inRounds({ value: readVotes, limit: writeVotes }) };
    },
  },
};

function readFromNow(api: Api): Promise<unknown> {
  return api.send({ method: 'PUT', path: reader, body: { from: 'now', reset: true } });
}

async function acknowledge(api: Api, { items }: Records): Promise<void> {
  if (items.length > 0) await api.post(`${reader}/ack`, { position: items.at(-1)!.position });
}

/** Reads and acknowledges full pages until the reader has caught up. */
async function readingRate(api: Api): Promise<number> {
  let records = 0;
  const seconds = await secondsFor(async () => {
    for (let more = true; more; ) {
      const page = await api.get<Records>(`${reader}/records?limit=${limits.pageItems}`);
      await acknowledge(api, page);
      records += page.items.length;
      more = page.items.length > 0;
    }
  });
  return records / seconds;
}
