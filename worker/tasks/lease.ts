import type { TaskQueue } from '../../cluster/tasks/task-queue.ts';
import { isProblem, Problem } from '../../core/problem.ts';
import type { Attempt } from '../../index-db/tasks.ts';

const renewalsPerLease = 5;

/** Keeps an attempt's lease alive until it is released, and aborts its signal if that fails. */
export class Lease {
  readonly #queue: TaskQueue;
  readonly #held: Attempt;
  readonly #seconds: number;
  readonly #controller = new AbortController();
  readonly #renewal: NodeJS.Timeout;
  readonly #expiry: NodeJS.Timeout;
  #released = false;

  constructor(queue: TaskQueue, held: Attempt, seconds: number) {
    this.#queue = queue;
    this.#held = held;
    this.#seconds = seconds;
    // A renewal that fails for a passing cause is made up for by the next, or else by the expiry.
    this.#renewal = setInterval(() => this.renew().catch(() => {}), (seconds * 1000) / renewalsPerLease);
    this.#expiry = setTimeout(
      () => this.abort(new Problem('unavailable', 'The worker could not renew its lease in time.')),
      seconds * 1000,
    );
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  async renew(progress?: unknown): Promise<void> {
    try {
      await this.#queue.extend(this.#held, this.#seconds, progress);
      if (!this.#released) this.#expiry.refresh();
    } catch (error) {
      if (isProblem(error, 'stale_attempt', 'not_found')) this.abort(error);
      throw error;
    }
  }

  abort(reason: Problem): void {
    this.#controller.abort(reason);
  }

  release(): void {
    this.#released = true;
    clearInterval(this.#renewal);
    clearTimeout(this.#expiry);
  }
}
