import { spreadVotes } from '../load/loads.ts';
import { options } from '../options.ts';
import { query } from '../sides/postgres.ts';
import type { Rankshard } from '../sides/rankshard.ts';
import type { Stage } from '../stage.ts';
import { cpuSeconds } from './processes.ts';
import type { Figures } from './rounds.ts';
import { sum } from './statistics.ts';
import { runWrites } from './trials.ts';

/** Microseconds of CPU in each part, and the bytes that the shards log, and read into their buffers. */
type Costs<Value> = Record<'proxy' | 'shards' | 'index' | 'logged' | 'read', Value>;

const bytesSoFar = `
  select (pg_current_wal_lsn() - '0/0')::float8 as logged, blks_read * 8192::float8 as read
  from pg_stat_database where datname = current_database()`;

/** What one vote costs, when they are spread over all the photos and come as fast as they can. */
export async function costsOfVote(stage: Stage): Promise<Costs<Figures>> {
  const cluster = await stage.rankshard();
  const load = spreadVotes(stage.gallery);
  await runWrites(cluster, load, options.warmUp);
  const before = await costsSoFar(cluster);
  const { requests } = await runWrites(cluster, load, options.totalSeconds);
  const after = Object.entries(await costsSoFar(cluster)) as [keyof typeof before, number][];
  const each = after.map(([name, total]) => [name, { value: (total - before[name]) / requests }]);
  return Object.fromEntries(each);
}

async function costsSoFar({ proxy, shards, index }: Rankshard): Promise<Costs<number>> {
  const cpuOf = (servers: { pid: number }[]) => 1e6 * cpuSeconds(servers.map(({ pid }) => pid));
  const bytes = (await Promise.all(shards.map((shard) => query<Costs<number>>(shard, bytesSoFar)))).flat();
  return {
    proxy: cpuOf([proxy.process]),
    shards: cpuOf(shards),
    index: cpuOf([index]),
    logged: sum(bytes.map(({ logged }) => logged)),
    read: sum(bytes.map(({ read }) => read)),
  };
}
