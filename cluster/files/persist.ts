import { sleep } from '../../core/condition.ts';
import { isProblem } from '../../core/problem.ts';
import type { Links } from '../links.ts';

/** Long enough for a restart or a failover. */
const giveUpMs = 60_000;
const retryMs = { first: 10, last: 1000 };

/** Runs `work`, which must be safe to repeat, and again on a newer map while a database is away or slots are moving. */
export async function persist<Result>(
  { topology, log }: Links,
  work: () => Promise<Result>,
): Promise<Result> {
  let giveUpAtMs: number | undefined;
  for (let restMs = retryMs.first; ; restMs = Math.min(2 * restMs, retryMs.last)) {
    try {
      if (giveUpAtMs !== undefined) await topology.refresh();
      return await work();
    } catch (error) {
      giveUpAtMs ??= performance.now() + giveUpMs;
      if (!isProblem(error, 'unavailable', 'wrong_shard') || performance.now() > giveUpAtMs) throw error;
      log.warn(`${error.message} Trying again.`);
      await sleep(restMs);
    }
  }
}
