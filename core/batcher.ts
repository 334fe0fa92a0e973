import { setImmediate as nextTurn } from 'node:timers/promises';
import { limits } from './limits.ts';
import { Problem } from './problem.ts';

/** Handles many items in one call, and gives one result for each, in order. A problem fails its item alone. */
export type BatchCall<Item, Result> = (items: Item[]) => Promise<readonly (Result | Problem)[]>;

interface Waiting<Item, Result> {
  readonly item: Item;
  readonly sinceMs: number;
  readonly resolve: (result: Result) => void;
  readonly reject: (error: unknown) => void;
}

/**
 * Merges concurrent requests into few calls. One call is in flight, and whatever arrives meanwhile goes in
 * the next. There is no timer, so a lone request pays no wait, and batches grow just as fast as the load.
 */
export class Batcher<Item, Result> {
  readonly #name: string;
  readonly #call: BatchCall<Item, Result>;
  readonly #maxBatch: number;
  readonly #sizeOf: (item: Item) => number;
  readonly #queue: Waiting<Item, Result>[] = [];
  #draining = false;

  /**
   * `name` says what is overloaded when the queue is full. A batch's sizes add up to `maxBatch` at most, but no
   * item is split: one that is larger goes alone.
   */
  constructor(
    name: string,
    call: BatchCall<Item, Result>,
    maxBatch: number = limits.batchItems,
    sizeOf: (item: Item) => number = () => 1,
  ) {
    this.#name = name;
    this.#call = call;
    this.#maxBatch = maxBatch;
    this.#sizeOf = sizeOf;
  }

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#queue.length >= limits.queuedItems) throw this.#overloaded();
      this.#queue.push({ item, sinceMs: performance.now(), resolve, reject });
      if (!this.#draining) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#draining = true;
    while (this.#queue.length > 0) {
      // Requests that are already in the sockets join this batch.
      await nextTurn();
      this.#shedStale();
      const batch = this.#takeBatch();
      if (batch.length > 0) await this.#send(batch);
    }
    this.#draining = false;
  }

  #takeBatch(): Waiting<Item, Result>[] {
    let size = 0;
    const firstTooMany = this.#queue.findIndex(({ item }) => {
      size += this.#sizeOf(item);
      return size > this.#maxBatch;
    });
    return this.#queue.splice(0, firstTooMany < 0 ? Infinity : Math.max(firstTooMany, 1));
  }

  async #send(batch: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await this.#call(batch.map(({ item }) => item));
      batch.forEach(({ resolve, reject }, index) => {
        const result = results[index];
        if (result instanceof Problem) reject(result);
        else resolve(result as Result);
      });
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
  }

  #shedStale(): void {
    const oldestMs = performance.now() - limits.queuedMs;
    const firstFresh = this.#queue.findIndex(({ sinceMs }) => sinceMs >= oldestMs);
    if (firstFresh === 0) return;
    const problem = this.#overloaded();
    for (const { reject } of this.#queue.splice(0, firstFresh < 0 ? Infinity : firstFresh)) reject(problem);
  }

  #overloaded(): Problem {
    return new Problem('overloaded', `${this.#name} has too much work waiting. Try again shortly.`);
  }
}
