import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../load/api.ts';
import { reads, spreadVotes } from '../load/loads.ts';
import { type Load, rateOf, runLoad, underLoad } from '../load/wrk.ts';
import { secondsFor } from '../measure/clock.ts';
import { propagationMs } from '../measure/propagation.ts';
import { beside, type Figures } from '../measure/rounds.ts';
import { percentile } from '../measure/statistics.ts';
import { peakVoteRate } from '../measure/trials.ts';
import { options } from '../options.ts';
import { query } from '../sides/postgres.ts';
import type { Stage } from '../stage.ts';
import type { Suite } from '../suite.ts';

export const proxies: Suite = {
  data: 'plain',
  scenarios: {
    propagation: async (stage) => ({ propagation: await propagation(stage, false) }),

    'propagation-on-redis': async (stage) => ({ propagationOnRedis: await propagation(stage, true) }),

    async 'index-load'(stage) {
      const alone = await indexTransactionRate(stage, 1);
      return {
        indexQueries: beside(await indexTransactionRate(stage, 8), alone),
        indexQueriesOneWorker: beside(await indexTransactionRate(stage, 8, ['--no-worker']), alone),
      };
    },
  },
};

async function propagation(stage: Stage, onRedis: boolean): Promise<Figures> {
  const load = { ...spreadVotes(stage.gallery), perSecond: (await peakVoteRate(stage)) / 2 };
  const cluster = await stage.rankshard();
  return cluster.withProxies({ count: 2, onRedis }, async ([writer, reader]) => {
    await underLoad(writer!, load, () => propagationMs(writer!, reader!, options.warmUp));
    const { value, totals } = await underLoad(writer!, load, () =>
      propagationMs(writer!, reader!, options.totalSeconds),
    );
    console.error(
      `  ${value.length} probes, at ${Math.round(rateOf(totals))} of ${Math.round(load.perSecond)} votes/s`,
    );
    return { value: percentile(value, 99) };
  });
}

/** Under the same votes and reads in all, however many proxies share them. */
async function indexTransactionRate(stage: Stage, count: number, extraFlags: string[] = []): Promise<number> {
  const cluster = await stage.rankshard();
  const share = (load: Load): Load => ({
    ...load,
    perSecond: 400 / count,
    connections: 32 / count,
    sampleSize: 2000,
  });
  const loads = [spreadVotes(stage.gallery), reads(() => `/v1/photos/${stage.gallery.randomId()}/rank`)].map(
    share,
  );
  const transactions = async () => {
    const sql = 'select sum(xact_commit + xact_rollback)::float8 as count from pg_stat_database';
    return (await query<{ count: number }>(cluster.index, sql))[0]!.count;
  };

  async function rate(): Promise<number> {
    await sleep(1000 * settleSeconds);
    const before = await transactions();
    const seconds = await secondsFor(() => sleep(1000 * options.totalSeconds));
    return ((await transactions()) - before) / seconds;
  }
  // PostgreSQL counts a connection's last transactions up to ten seconds late, those of a proxy's start too.
  const settleSeconds = 11;
  const send = (api: Api) =>
    loads.map((load) => runLoad(api, load, settleSeconds + options.totalSeconds + 1));
  return cluster.withProxies({ count, onRedis: true, extraFlags }, async (apis) => {
    return (await Promise.all([rate(), ...apis.flatMap(send)]))[0];
  });
}
