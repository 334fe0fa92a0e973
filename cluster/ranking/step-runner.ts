import { setImmediate as nextTurn } from 'node:timers/promises';
import { Condition } from '../../core/condition.ts';
import { Problem } from '../../core/problem.ts';
import type { Steps } from './steps.ts';

export interface Job {
  readonly steps: Steps;
  /** For what share of the time it may keep other work waiting, which may change. Below 1, it is a background job. */
  readonly share: () => number;
  /** Who pays for it. The background jobs of different payers take turns. */
  readonly payer: () => object;
  /** When somebody last asked for its result. */
  readonly askedAtMs: () => number;
  /** Hears how long each turn took. */
  readonly onWork: (ms: number) => void;
}

interface Queued extends Job {
  readonly resolve: () => void;
  readonly reject: (error: unknown) => void;
}

const msPerTurn = 2;
/** A turn that calls for more was long because the whole process stalled. */
const maxRestMs = 500;
/** By then a caller who still wants the result has asked again. */
const abandonAfterMs = 10_000;

/**
 * Runs long work between requests: one job at a time, for about two milliseconds in each turn of the event loop. After a
 * turn that kept something waiting, it rests for as long as the largest share among its jobs allows. So no job is held up by
 * the rests of one with a smaller share.
 */
export class StepRunner {
  readonly #signal: AbortSignal;
  readonly #jobs = new Set<Queued>();
  readonly #added = new Condition();
  readonly #servedAtMs = new WeakMap<object, number>();
  #isWorking = false;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  run(job: Job): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#jobs.add({ ...job, resolve, reject });
      this.#added.notify();
      if (!this.#isWorking) void this.#work();
    });
  }

  get #largestShare(): number {
    return Math.max(0, ...Array.from(this.#jobs, ({ share }) => share()));
  }

  async #work(): Promise<void> {
    const jobs = this.#jobs;
    this.#isWorking = true;
    await nextTurn();
    for (let job: Queued | undefined; jobs.size > 0; this.#dropAbandoned()) {
      if (!job || !jobs.has(job))
        job = [...jobs].reduce((first, later) => (this.#overtakes(later, first) ? later : first));
      const share = this.#largestShare;
      const ms = this.#takeTurn(job);
      const eventsBefore = eventCount();
      await nextTurn();
      if (share === 1 || eventCount() === eventsBefore) continue;
      const restMs = Math.min(ms / share - ms, maxRestMs);
      await this.#added.until(() => this.#largestShare > share, restMs, this.#signal);
    }
    this.#isWorking = false;
  }

  /** Among one payer's background jobs the newest goes first, since the callers of old ones will soon give up. */
  #overtakes(job: Job, older: Job): boolean {
    const servedAtMs = ({ payer }: Job): number => this.#servedAtMs.get(payer()) ?? 0;
    const share = job.share();
    if (share !== older.share()) return share > older.share();
    return share < 1 && (servedAtMs(older) - servedAtMs(job) || job.askedAtMs() - older.askedAtMs()) > 0;
  }

  #dropAbandoned(): void {
    const oldestMs = performance.now() - abandonAfterMs;
    for (const job of this.#jobs) {
      if (job.askedAtMs() >= oldestMs || job.share() === 1) continue;
      this.#jobs.delete(job);
      job.reject(new Problem('overloaded', 'This proxy was too busy for that. Try again shortly.'));
    }
  }

  /** Returns how long it took. */
  #takeTurn(job: Queued): number {
    const startMs = performance.now();
    let isOver = false;
    this.#servedAtMs.set(job.payer(), startMs);
    try {
      this.#signal.throwIfAborted();
      do isOver = job.steps.next().done === true;
      while (!isOver && performance.now() < startMs + msPerTurn);
      if (isOver) job.resolve();
    } catch (error) {
      isOver = true;
      job.reject(error);
    }
    if (isOver) this.#jobs.delete(job);
    const ms = performance.now() - startMs;
    job.onWork(ms);
    return ms;
  }
}

/** How many I/O events this process has handled, such as a request's arrival or a database's reply. Node 21 to 22.7 do not count. */
function eventCount(): number {
  return performance.nodeTiming.uvMetricsInfo?.events ?? 0;
}
