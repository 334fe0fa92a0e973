import { randomUUID } from 'node:crypto';
import type { Cluster } from '../cluster/cluster.ts';
import { repeat } from '../cluster/repeat.ts';
import { sleep } from '../core/condition.ts';
import { claimLead } from '../index-db/leader.ts';
import type { Job } from './job.ts';

const leaseMs = 2000;
const claimEveryMs = 500;

/**
 * Runs a job in just one of the workers, until `signal` aborts. Another takes over within a lease of that
 * one's death. For a moment two may run it, so the job must be safe against a twin.
 */
export async function whileLeading(
  { index, log }: Cluster,
  signal: AbortSignal,
  start: () => Job,
): Promise<void> {
  const worker = randomUUID();
  let job: Job | undefined;
  await repeat('Claiming the lead', log, signal, async () => {
    if (await claimLead(index, worker, leaseMs)) {
      job ??= start();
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
