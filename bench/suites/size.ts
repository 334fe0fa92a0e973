import { cp, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { Redis } from 'ioredis';
import pMap from 'p-map';
import type { Rankshard } from '../../client/index.ts';
import { packageRoot } from '../../core/package-root.ts';
import type { Board } from '../data/boards.ts';
import { voteOn } from '../load/callers.ts';
import { flowingVotes, spreadVotes } from '../load/loads.ts';
import { rateOf, underLoad } from '../load/wrk.ts';
import { callRates, peerRate, voteRate } from '../measure/app-trials.ts';
import { latenciesDuring, secondsFor } from '../measure/clock.ts';
import { residentMegabytes } from '../measure/processes.ts';
import { beside, type Figures, figuresOf, rowsInRounds } from '../measure/rounds.ts';
import { sum } from '../measure/statistics.ts';
import { peakVoteRate } from '../measure/trials.ts';
import { keyOf } from '../peer/sorted-sets.ts';
import type { Stage } from '../stage.ts';
import type { Suite } from '../suite.ts';

const smallContestEntries = 20;

/** What must hold at any size. Its targets are for `--photos 10000000`. */
export const size: Suite = {
  data: 'tagged',
  scenarios: {
    'at-size'(stage) {
      const id = () => stage.gallery.randomId();
      return rowsInRounds({
        ranksAtSize: callRates(stage, 64, (ranking) => ranking.rank(id())),
        votesAtSize: {
          value: voteRate(() => stage.rankshard(), id),
          peer: peerRate(stage, 128, (peer) => voteOn(peer, id())),
        },
      });
    },

    /** The whole process, beside just the sorted sets that rank the same tags. */
    async 'memory-at-size'(stage) {
      const boards: Board[] = [{}, ...stage.gallery.tags.slice(0, 499).map((tag) => ({ tag }))];
      const redis = new Redis((await stage.peer()).redis.url());
      const bytes = await Promise.all(
        boards.map((board) => redis.memory('USAGE', keyOf(board), 'SAMPLES', 1000)),
      );
      redis.disconnect();
      const { client, proxy } = await stage.rankshard();
      await pMap(boards, (board) => client.top({ ...board, brief: true }), { concurrency: 1 });
      const value = [residentMegabytes(proxy.process.pid)];
      return { memoryAtSize: figuresOf({ value, peer: [sum(bytes.map(Number)) / 1e6] }) };
    },

    'verify-at-size': async (stage) => ({ verifyAtSize: await underVotes(stage, 'verify') }),

    async 'votes-in-verify'(stage) {
      const usual = await peakVoteRate(stage);
      const cluster = await stage.rankshard();
      const { totals } = await underLoad(cluster.api, spreadVotes(stage.gallery), () =>
        cluster.run('verify'),
      );
      return { votesInVerify: beside(rateOf(totals), usual) };
    },

    async 'rebuild-at-size'(stage) {
      const cluster = await stage.rankshard();
      const { value } = await underLoad(cluster.api, flowingVotes(stage.gallery), async () => {
        const seconds = secondsFor(() => cluster.run('rebuild'));
        const waitInRebuild = await longestWait(stage, cluster.client, seconds);
        return { rebuildAtSize: { value: await seconds }, waitInRebuild };
      });
      await cluster.warm();
      return value;
    },

    async 'small-contest'(stage) {
      const { client } = await stage.rankshard();
      for (let n = 0; n < smallContestEntries; n++)
        await voteOn(client, (await client.addPhoto({ user: `entrant-${n}`, tags: ['cup'] })).id);
      const close = () => client.setContest('cup', { closesAt: new Date().toISOString() });
      return { smallContest: { value: await secondsFor(() => close().then(() => client.results('cup'))) } };
    },

    /** Late, since it changes every rating. */
    'prior-at-size': async (stage) => ({
      priorAtSize: await underVotes(stage, 'config', 'set', 'prior.votes', '5'),
    }),

    /** To a made-up next release, which adds a column to the tallies and builds an index on it. */
    async 'upgrade-at-size'(stage) {
      const { client, api, index } = await stage.rankshard();
      const next = (path: string) => join(stage.folder, 'next', path);
      for (const part of ['dist', 'sql', 'package.json'])
        await cp(join(packageRoot, part), next(part), { recursive: true });
      await symlink(join(packageRoot, 'node_modules'), next('node_modules'));
      await writeFile(
        next('sql/shard/migrations/900.do.column.sql'),
        'alter table tallies add novelty integer;',
      );
      await writeFile(
        next('sql/shard/migrations/901.do.index.sql'),
        'create index concurrently if not exists by_novelty on rankshard.tallies (novelty);',
      );
      const migrate = () => execa('node', [next('dist/cli/main.js'), 'migrate', '--index-url', index.url()]);
      const { value } = await underLoad(api, flowingVotes(stage.gallery), () =>
        longestWait(stage, client, migrate()),
      );
      return { waitInUpgrade: value };
    },
  },
};

async function longestWait({ gallery }: Stage, client: Rankshard, work: Promise<unknown>): Promise<Figures> {
  const probe = () => Promise.all([client.top(), voteOn(client, gallery.randomId())]);
  return { value: (await latenciesDuring(work, probe)).reduce((a, b) => Math.max(a, b)) };
}

async function underVotes(stage: Stage, ...command: string[]): Promise<Figures> {
  const cluster = await stage.rankshard();
  const { value } = await underLoad(cluster.api, flowingVotes(stage.gallery), () =>
    secondsFor(() => cluster.run(...command)),
  );
  await cluster.warm();
  return { value };
}
