import { Cron } from 'croner';
import type { Cluster } from '../../cluster/cluster.ts';
import { repeat } from '../../cluster/repeat.ts';
import { sleep } from '../../core/condition.ts';
import type { ClusterTaskContent } from '../../core/schemas/tasks.ts';

const trimCron = '*/5 * * * *';
/** How soon a changed setting takes effect. Looking costs no query. */
const lookMs = 1000;

/** Enqueues the cluster's regular tasks on time, until `signal` aborts. Every worker runs this. */
export async function keepSchedules(cluster: Cluster, signal: AbortSignal): Promise<void> {
  const rebuild = { kind: 'rebuild', scheduled: true };
  await Promise.all([
    keepSchedule(cluster, rebuild, () => cluster.topology.settings['rebuild.cron'], signal),
    keepSchedule(cluster, { kind: 'trim' }, () => trimCron, signal),
  ]);
}

/** All workers give a firing the same key, so it makes one task. It makes none while the last is unfinished. */
function keepSchedule(
  { tasks, log }: Pick<Cluster, 'tasks' | 'log'>,
  content: ClusterTaskContent,
  patternOf: () => string,
  signal: AbortSignal,
): Promise<void> {
  let lookedAt = new Date();
  return repeat(`The ${content.kind} schedule`, log, signal, async () => {
    const now = new Date();
    const pattern = patternOf();
    const due = pattern === 'off' ? null : new Cron(pattern, { utcOffset: 0 }).nextRun(lookedAt);
    if (due && due <= now) await tasks.own.ensure(content, { key: `${content.kind} ${due.toISOString()}` });
    lookedAt = now;
    await sleep(lookMs, signal);
  });
}
