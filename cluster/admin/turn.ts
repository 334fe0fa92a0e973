import { randomUUID } from 'node:crypto';
import { sleep } from '../../core/condition.ts';
import { isProblem } from '../../core/problem.ts';
import { type Activity, renewTurn, takeTurn } from '../../index-db/turn.ts';
import type { Database } from '../../postgres/database.ts';

export interface Turn {
  /** Pass it to `assert_turn` in the transaction that must not commit if another has had the turn since. */
  readonly holder: string;
  /** Aborts, with a `busy` problem, once the turn is known to be lost. */
  readonly signal: AbortSignal;
}

const leaseMs = 3000;
const renewEveryMs = 500;

/**
 * Runs `work` while no other move, rebuild or migration runs, or throws `busy`. The turn is a lease in the index
 * database, so a holder that dies loses it within seconds.
 */
export async function withTurn<Result>(
  index: Database,
  activity: Activity,
  work: (turn: Turn) => Promise<Result>,
): Promise<Result> {
  const holder = randomUUID();
  await takeTurn(index, holder, activity, leaseMs);
  const over = new AbortController();

  async function keepRenewing(): Promise<void> {
    while (true) {
      await sleep(renewEveryMs, over.signal);
      if (over.signal.aborted) return;
      // Any other failure is made up for by the next renewal.
      await renewTurn(index, holder, leaseMs).catch((error) => isProblem(error, 'busy') && over.abort(error));
    }
  }

  const renewing = keepRenewing();
  try {
    return await work({ holder, signal: over.signal });
  } finally {
    over.abort();
    await renewing;
    // If the turn cannot be handed back, its lease runs out.
    await renewTurn(index, holder, 0).catch(() => {});
  }
}
