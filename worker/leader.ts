import { randomUUID } from 'node:crypto';
import type { Cluster } from '../cluster/cluster.ts';
import { repeat } from '../cluster/repeat.ts';
import { sleep } from '../core/condition.ts';
import { readProgress } from '../index-db/feed.ts';
import { claimLead } from '../index-db/leader.ts';
import { type Job, startJob } from './job.ts';

const leaseMs = 2000;
const claimEveryMs = 500;
const heartbeatMs = 100;
/** A heartbeat is only a hint, so a worker that hears one still claims now and then. */
const doubtEveryMs = 5000;

/**
 * Runs a job in just one of the workers, until `signal` aborts. Another takes over within a lease of that
 * one's death. For a moment two may run it, so the job must be safe against a twin.
 */
export async function whileLeading(cluster: Cluster, signal: AbortSignal, start: () => Job): Promise<void> {
  const { index, feed, log } = cluster;
  const worker = randomUUID();
  let job: Job | undefined;
  let claimedAtMs = -Infinity;
  await repeat('Claiming the lead', log, signal, async () => {
    const trustsHeartbeat = feed.hasHeartbeat && performance.now() < claimedAtMs + doubtEveryMs;
    if (!job && trustsHeartbeat) return sleep(heartbeatMs, signal);
    claimedAtMs = performance.now();
    if (await claimLead(index, worker, leaseMs)) {
      job ??= withHeartbeat(cluster, start());
    } else {
      await job?.stop();
      job = undefined;
    }
    await sleep(claimEveryMs, signal);
  });
  if (!job) return;
  await job.stop();
  // If the lead cannot be handed back, its lease runs out.
  await claimLead(index, worker, 0).catch(() => {});
}

/**
 * While the job runs, tells the other processes where the feed ends, so that none of them needs to poll it or
 * to claim the lead. Each beat is an answer from the index database, so the beats stop when that does.
 */
function withHeartbeat({ index, signals, log }: Cluster, job: Job): Job {
  const beating = startJob((signal) => [
    repeat('The heartbeat', log, signal, async () => {
      if (signals.bus?.connected) {
        const { batch, token } = await readProgress(index);
        signals.send('heartbeat', { batch, token });
      }
      await sleep(heartbeatMs, signal);
    }),
  ]);
  return { stop: async () => void (await Promise.all([beating.stop(), job.stop()])) };
}
