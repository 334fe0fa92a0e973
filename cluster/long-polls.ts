import { limits } from '../core/limits.ts';
import { Problem } from '../core/problem.ts';

/**
 * Requests that wait for something to turn up. Each looks again when its topic is woken, and on a beat in case
 * no word reaches this process. They share one beat, so that their looks can share one query.
 */
export class LongPolls {
  readonly #beatMs: number;
  readonly #wakersByTopic = new Map<string, Set<() => void>>();
  #beat: NodeJS.Timeout | undefined;
  #waiting = 0;
  #closed = false;

  constructor(beatMs: number) {
    this.#beatMs = beatMs;
  }

  /** Calls `look` until it finds something, `seconds` have passed, `signal` aborts, or this is closed. */
  async until<Item>(
    topic: string,
    seconds: number,
    signal: AbortSignal | undefined,
    look: () => Promise<Item[]>,
  ): Promise<Item[]> {
    if (seconds === 0) return look();
    if (this.#waiting >= limits.waitingPolls) return this.#lookOnce(look);
    let wake = (): void => {};
    let timeIsUp = false;
    const waker = (): void => wake();
    const timer = setTimeout(() => {
      timeIsUp = true;
      wake();
    }, seconds * 1000);
    signal?.addEventListener('abort', waker);
    this.#join(topic, waker);
    try {
      for (;;) {
        // Armed before the look, so that what arrives during it is not missed.
        const woken = new Promise<void>((resolve) => {
          wake = resolve;
        });
        const items = await look();
        if (items.length > 0 || timeIsUp || this.#closed || signal?.aborted) return items;
        await woken;
        if (this.#closed || signal?.aborted) return [];
      }
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', waker);
      this.#leave(topic, waker);
    }
  }

  wake(topic: string): void {
    for (const wake of this.#wakersByTopic.get(topic) ?? []) wake();
  }

  /** Ends every wait, and lets no other begin. */
  close(): void {
    this.#closed = true;
    this.#wakeAll();
  }

  async #lookOnce<Item>(look: () => Promise<Item[]>): Promise<Item[]> {
    const items = await look();
    if (items.length > 0) return items;
    throw new Problem(
      'overloaded',
      `${limits.waitingPolls} requests are waiting already. Try again shortly.`,
    );
  }

  #wakeAll(): void {
    for (const topic of this.#wakersByTopic.keys()) this.wake(topic);
  }

  #join(topic: string, waker: () => void): void {
    this.#wakersByTopic.set(topic, (this.#wakersByTopic.get(topic) ?? new Set()).add(waker));
    if (this.#waiting++ === 0) this.#beat = setInterval(() => this.#wakeAll(), this.#beatMs);
  }

  #leave(topic: string, waker: () => void): void {
    const wakers = this.#wakersByTopic.get(topic);
    wakers?.delete(waker);
    if (wakers?.size === 0) this.#wakersByTopic.delete(topic);
    if (--this.#waiting === 0) clearInterval(this.#beat);
  }
}
