import { setImmediate as nextTurn } from 'node:timers/promises';
import { sleep } from '../../../core/condition.ts';
import { limits } from '../../../core/limits.ts';
import { Problem } from '../../../core/problem.ts';
import { Snapshot } from '../view/snapshot.ts';
import type { ViewState } from '../view/view-state.ts';

/**
 * Work that yields wherever it may be paused. It yields the cost of what it is about to begin, in rows scanned.
 *
 * On a hot path, a generator must not be a closure. V8 gives each one a hidden class in the old heap, where it keeps all that
 * it has captured until a full collection.
 */
export type Steps<Result = void> = Generator<number, Result>;

interface Job {
  readonly steps: Steps<unknown>;
  /** Whether it must see one moment, however often it is paused. */
  readonly isIsolated: boolean;
  readonly resolve: (result: never) => void;
  readonly reject: (error: unknown) => void;
  /** What it has said that it costs. While that is little it needs no rest, and no pause, which would put the boards out of its reach. */
  cost: number;
  snapshot?: Snapshot;
}

/** What each asker may spend in one turn of the event loop without queueing. It takes about half a millisecond. */
const freeCost = 50_000;
const turnMs = 1;
/** After a long stretch of other work, a turn lasts this much of it. Or else the boards that would shorten it are never built. */
const leastShare = 1 / 4;
/** While there is other work, a turn is followed by a rest this many times as long. */
const restsPerTurn = 2;
/** Other work earns this many times its own length in rests, since it also waits for its clients and databases. */
const restsPerWork = 3;
/** Bounds turns, rests and what is owed, since a time that is measured may include a pause of the whole process. */
const maxMs = 20;

/** Shares a proxy's time. Each asker's costly queries run one after another, the askers take turns, and other work comes first. */
export class Turns {
  readonly #state: ViewState;
  readonly #signal: AbortSignal;
  /** In the order of their next turns. */
  readonly #queues = new Map<string, Job[]>();
  readonly #spent = new Map<string, number>();
  #isWorking = false;

  constructor(state: ViewState, signal: AbortSignal) {
    this.#state = state;
    this.#signal = signal;
  }

  /** Runs work to its end if it is cheap, and otherwise gives it up before its costly part. `cost` is that of beginning it. */
  tryNow<Result>(asker: string, steps: Steps<Result>, cost: number): { value: Result } | undefined {
    if (cost > 0 && !this.#spend(asker, cost)) return undefined;
    for (let step = steps.next(); ; step = steps.next()) {
      if (step.done) return step;
      if (!this.#spend(asker, step.value)) return undefined;
    }
  }

  /** Runs work that has not begun, in its asker's turns. */
  run<Result>(asker: string, steps: Steps<Result>, cost: number, isIsolated = true): Promise<Result> {
    return new Promise((resolve, reject) => {
      const queue = this.#queues.get(asker) ?? [];
      if (queue.length >= limits.queuedItems)
        throw new Problem(
          'overloaded',
          'Too many costly queries of this key are waiting. Try again shortly.',
        );
      queue.push({ steps, isIsolated, resolve, reject, cost });
      this.#queues.set(asker, queue);
      if (!this.#isWorking) void this.#work();
    });
  }

  #spend(asker: string, cost: number): boolean {
    if (this.#spent.size === 0) setImmediate(() => this.#spent.clear());
    const spent = (this.#spent.get(asker) ?? 0) + cost;
    if (spent <= freeCost) this.#spent.set(asker, spent);
    return spent <= freeCost;
  }

  async #work(): Promise<void> {
    this.#isWorking = true;
    await nextTurn();
    let [owedMs, lengthMs] = [0, turnMs];
    for (const [asker, queue] of this.#queues) {
      const startMs = performance.now();
      let wasCostly = false;
      while (queue.length > 0 && performance.now() < startMs + lengthMs) {
        const job = queue[0] as Job;
        if (this.#advance(job)) queue.shift();
        wasCostly ||= job.cost > freeCost;
      }
      // The replies of the queries that have ended are part of this turn, and must earn no rest.
      await new Promise((resolve) => process.nextTick(resolve));
      this.#queues.delete(asker);
      if (queue.length > 0) this.#queues.set(asker, queue);

      const restMs = Math.min(restsPerTurn * (performance.now() - startMs), maxMs);
      const before = performance.eventLoopUtilization();
      const rests = wasCostly && restMs >= turnMs && owedMs >= restMs;
      await (rests ? sleep(restMs, this.#signal) : nextTurn());
      const { active, idle } = performance.eventLoopUtilization(before);
      owedMs = Math.min(Math.max(0, owedMs + (restsPerWork - 1) * active - idle), maxMs);
      lengthMs = Math.min(Math.max(turnMs, active * leastShare), maxMs);
    }
    this.#isWorking = false;
  }

  /** Gives a job a turn, and returns whether it has ended. */
  #advance(job: Job): boolean {
    const state = this.#state;
    const startMs = performance.now();
    try {
      this.#signal.throwIfAborted();
      const step = state.asOf(job.snapshot, () => {
        // Rewinding takes longer the more has changed. So does the turn, or else it would end up as all rewinding.
        const endMs = performance.now() + Math.max(turnMs, 2 * (performance.now() - startMs));
        for (let step = job.steps.next(); ; step = job.steps.next()) {
          if (step.done) return step;
          job.cost += step.value;
          if (job.cost > freeCost && performance.now() >= endMs) return step;
        }
      });
      if (!step.done) {
        if (job.isIsolated) job.snapshot ??= new Snapshot();
        if (job.snapshot) state.snapshots.add(job.snapshot);
        return false;
      }
      job.resolve(step.value as never);
    } catch (error) {
      job.reject(error);
    }
    if (job.snapshot) state.snapshots.delete(job.snapshot);
    return true;
  }
}
