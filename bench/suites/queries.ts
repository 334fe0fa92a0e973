import { deepStrictEqual } from 'node:assert';
import pMap from 'p-map';
import type { Rankshard as Client } from '../../client/index.ts';
import { limits } from '../../core/limits.ts';
import type { Gallery } from '../data/gallery.ts';
import { randomUsers, type Site, siteQueries } from '../data/queries.ts';
import { pick } from '../data/random.ts';
import { appWork } from '../load/app-work.ts';
import { callRate, type Ranking, readers, runCallers, voteOn, whileVotesFlow } from '../load/callers.ts';
import { clientRate, voteRate } from '../measure/app-trials.ts';
import { latenciesDuring } from '../measure/clock.ts';
import { peakMegabytes } from '../measure/processes.ts';
import { beside, inRounds, rowsInRounds, type Sides, type Trial } from '../measure/rounds.ts';
import { percentile } from '../measure/statistics.ts';
import { options } from '../options.ts';
import type { Results } from '../report.ts';
import { viewOf } from '../sides/rankshard.ts';
import type { Suite } from '../suite.ts';

const checksOfEachKind = 40;
const costlyCallers = 16;
const blockedUsers = 10;
/** Queries differ widely in cost, so a run needs many of them. */
const runLength = 2;

/** A site's pages, on photos with eight tags each. The peer is PostgreSQL alone. */
export const queries: Suite = {
  data: 'site',
  main: true,
  scenarios: {
    /** First, while the proxy has fetched no tag. A rank among photographers makes it hold its users. */
    async memory(stage) {
      const { size, userCount } = stage.gallery;
      const { api, client, proxy } = await stage.rankshard();
      await client.userRank(stage.gallery.randomUser());
      const { bytes, fixedBytes } = await viewOf(api);
      return {
        viewMemory: beside((bytes - fixedBytes) / 1e6, (64 * size + 32 * userCount) / 1e6),
        proxyMemory: { value: peakMegabytes(proxy.process.pid) },
      };
    },

    /** Measures nothing, and fails unless both sides give the same answers. That holds until the first vote. */
    async 'same-filtered-answers'(stage) {
      await (await stage.filteringPeer()).checkPlans();
      for (const [name, draw] of Object.entries(siteQueries(stage.gallery))) {
        const asks = Array.from({ length: checksOfEachKind }, draw as () => (site: Site) => Promise<unknown>);
        async function answersOf(site: Site): Promise<unknown> {
          const answers = await pMap(asks, (ask) => ask(site), { concurrency: 4 });
          return name === 'followed' ? answers.flat().map((photo) => ({ ...photo!, rank: null })) : answers;
        }
        const ours = await answersOf((await stage.rankshard()).client);
        deepStrictEqual(ours, await answersOf(await stage.filteringPeer()));
      }
      return {};
    },

    async filters(stage) {
      const { gallery } = stage;
      // A site that is up has shown each tag and each photo before. The peer's buffers hold them all, too.
      const { client } = await stage.rankshard();
      await pMap(gallery.tags, (tag) => client.top({ tag, brief: true, limit: 1 }), { concurrency: readers });
      await appWork(gallery).everyPhoto.run(client, 0);

      function rates(draw: () => (site: Site) => Promise<unknown>): Sides {
        const rateOn = (site: Site & Pick<Ranking, 'vote'>, seconds: number) =>
          whileVotesFlow(site, gallery, () => runCallers(readers, seconds, () => draw()(site))).then(
            callRate,
          );
        return {
          value: async (seconds) => rateOn((await stage.rankshard()).client, seconds),
          peer: async (seconds) => rateOn(await stage.filteringPeer(), seconds),
        };
      }
      const rows = Object.entries(siteQueries(gallery)).map(([name, draw]) => [name, rates(draw)] as const);
      // The peer has its indexes from the start. The proxy builds its boards in the first pass, and fills its budget in the second.
      const pass = (prefix: string): Promise<Results> =>
        rowsInRounds(Object.fromEntries(rows.map(([name, sides]) => [prefix + name, sides])), runLength);
      return { ...(await pass('cold: ')), ...(await pass('')) };
    },

    async fairness(stage) {
      const { gallery } = stage;
      const cluster = await stage.rankshard();
      const asker = await cluster.newClient('read');
      const tags = gallery.tags.slice(0, 499);
      const anyTag = gallery.tags.slice(0, limits.queryNames - blockedUsers);
      const id = () => gallery.randomId();
      const page = (client: Client) => client.top({ tag: pick(tags) });
      for (const tag of tags) await cluster.client.top({ tag });

      /** The rate of a trial beside costly queries, and the p99 of a probe that is sent meanwhile. */
      async function besideCostly(trial: Trial, probe: () => Promise<unknown>) {
        const waitsMs: number[][] = [];
        const value: Trial = async (seconds) => {
          const running = trial(seconds);
          const costly = runCallers(costlyCallers, seconds, () => askCostly(asker, gallery, anyTag));
          const [rate, waits] = await Promise.all([running, latenciesDuring(running, probe), costly]);
          waitsMs.push(waits);
          return rate;
        };
        const { rate } = await rowsInRounds({ rate: { value, limit: trial } }, runLength);
        return [rate, { value: percentile(waitsMs.slice(-options.rounds).flat(), 99) }] as const;
      }
      const votes = voteRate(() => stage.rankshard(), id);
      const [votesBesideCostly, voteTailBesideCostly] = await besideCostly(votes, () =>
        voteOn(cluster.client, id()),
      );
      const pages = clientRate(stage, readers, page);
      const [pagesBesideCostly, pageTailBesideCostly] = await besideCostly(pages, () => page(cluster.client));
      return { votesBesideCostly, voteTailBesideCostly, pagesBesideCostly, pageTailBesideCostly };
    },

    /** The tags are the largest, and the proxy holds their sets. */
    async 'many-tags'(stage) {
      const { client } = await stage.rankshard();
      async function votesWith(tagCount: number): Promise<Trial> {
        const tags = stage.gallery.tags.slice(0, tagCount);
        await client.top({ anyTag: tags });
        const add = async (n: number) => (await client.addPhoto({ user: `new-${n}`, tags })).id;
        const ids = await pMap(Array(1000).keys(), add, { concurrency: readers });
        return voteRate(
          () => stage.rankshard(),
          () => pick(ids),
        );
      }
      return { manyTags: await inRounds({ value: await votesWith(100), limit: await votesWith(3) }) };
    },
  },
};

/** A query that is new, takes in nearly every photo, and wants the middle of an order that no proxy keeps. */
function askCostly(client: Client, gallery: Gallery, anyTag: string[]): Promise<unknown> {
  const middle = { offset: Math.floor(gallery.size / 2), notUser: randomUsers(gallery, blockedUsers) };
  return pick<() => Promise<unknown>>([
    () => client.top({ ...middle, sort: 'confidence', anyTag }),
    () => client.top({ ...middle, sort: 'hot' }),
    () => client.photographers({ ...middle, offset: Math.floor(gallery.userCount / 2) }),
  ])();
}
