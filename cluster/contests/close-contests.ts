import { sleep } from '../../core/condition.ts';
import { isProblem } from '../../core/problem.ts';
import { listContestChores } from '../../index-db/contests.ts';
import { repeat } from '../process/repeat.ts';
import { ensureResults } from './counting.ts';
import { bringEntriesInStep } from './entries.ts';
import type { CountingDeps } from './tagged-photos.ts';

const lookMs = 400;

/** Stores and announces the results of each contest as it closes, until `signal` aborts. */
export function closeContests(deps: CountingDeps, signal: AbortSignal): Promise<void> {
  return repeat('Closing contests', deps.log, signal, async () => {
    const chores = await listContestChores(deps.index);
    if (chores.some(({ needsEntries }) => needsEntries)) await bringEntriesInStep(deps);
    for (const { tag } of chores.filter(({ needsResults }) => needsResults)) {
      signal.throwIfAborted();
      await ensureResults(deps, tag).catch((error) => {
        // It has just been reopened.
        if (!isProblem(error, 'contest_open')) throw error;
      });
    }
    await sleep(lookMs, signal);
  });
}
