import { Problem } from '../../core/problem.ts';

/** Building may take this much time at once, and then this share of all time. */
const burstMs = 3000;
const share = 0.05;
/** It is overdrawn after this many refusals within one second, until the end of the next. A cold start brings fewer. */
const overdrawnAfter = 200;
/** Up to this, it is in light use. A list may need two boards. */
const light = { unpaidMs: 100, waiting: 2 };
/** It is made once, which spares each refusal a stack trace. */
const refusal = new Problem(
  'overloaded',
  'This key is asking for too many new boards. Use fewer different values of since, until and minVotes, or try again shortly.',
);

/** Limits the builds of filtered boards, which come in endless variety. */
export class BuildAllowance {
  readonly #maxWaiting: number;
  #waiting = 0;
  /** The time by which it will have paid for the builds so far. */
  #paidUpAtMs = 0;
  #refusals = { count: 0, untilMs: 0 };
  #overdrawnUntilMs = 0;

  constructor(maxWaiting: number) {
    this.#maxWaiting = maxWaiting;
  }

  /** Whether it is being asked for far more than it gives. */
  get isOverdrawn(): boolean {
    return performance.now() < this.#overdrawnUntilMs;
  }

  get isLittleUsed(): boolean {
    return this.#unpaidMs <= light.unpaidMs;
  }

  get hasFewWaiting(): boolean {
    return this.#waiting <= light.waiting;
  }

  get #unpaidMs(): number {
    return (this.#paidUpAtMs - performance.now()) * share;
  }

  /** Starts a build, or refuses it. */
  admit(build: () => Promise<void>): Promise<void> {
    if (this.#waiting >= this.#maxWaiting) this.#refuse();
    this.assertTimeLeft();
    this.#waiting++;
    return build().finally(() => this.#waiting--);
  }

  assertTimeLeft(): void {
    if (this.#unpaidMs >= burstMs) this.#refuse();
  }

  charge(ms: number): void {
    this.#paidUpAtMs = Math.max(this.#paidUpAtMs, performance.now()) + ms / share;
  }

  #refuse(): never {
    const nowMs = performance.now();
    if (nowMs >= this.#refusals.untilMs) this.#refusals = { count: 0, untilMs: nowMs + 1000 };
    if (++this.#refusals.count >= overdrawnAfter) this.#overdrawnUntilMs = this.#refusals.untilMs + 1000;
    throw refusal;
  }
}
