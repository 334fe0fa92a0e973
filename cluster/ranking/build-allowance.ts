import { Problem } from '../../core/problem.ts';

export interface AllowanceTerms {
  /** How many builds may wait or run. */
  readonly maxWaiting: number;
  /** For how long in all its builds run at full speed, however many there are. */
  readonly fullSpeedMs: number;
}

/** Building may take this much time at once, and then this share of all time. */
export const burstMs = 3000;
const paidShare = 0.05;
/** For what share of the time a background build may keep other requests waiting. */
const backgroundShare = { usual: 0.05, overdrawn: 0.01 };
/** It is overdrawn after this many refusals within one second, until the end of the next. A cold start brings fewer. */
const overdrawnAfter = 200;
/** Up to this, it is in light use. A list may need two boards. */
const light = { unpaidMs: 100, waiting: 2 };
/** It is made once, which spares each refusal a stack trace. */
const refusal = new Problem(
  'overloaded',
  'This key is asking for too many new boards at once. Try again shortly. If that goes on, use fewer different values of since, until and minVotes.',
);

/** Limits the builds of filtered boards, which come in endless variety. */
export class BuildAllowance {
  readonly #maxWaiting: number;
  #fullSpeedMs: number;
  #waiting = 0;
  /** The time by which it will have paid for the builds so far. */
  #paidUpAtMs = 0;
  #refusals = { count: 0, untilMs: 0 };
  #overdrawnUntilMs = 0;

  constructor({ maxWaiting, fullSpeedMs }: AllowanceTerms) {
    this.#maxWaiting = maxWaiting;
    this.#fullSpeedMs = fullSpeedMs;
  }

  /** Whether it is being asked for far more than it gives. */
  get isOverdrawn(): boolean {
    return performance.now() < this.#overdrawnUntilMs;
  }

  get isLittleUsed(): boolean {
    return this.#unpaidMs <= light.unpaidMs;
  }

  get isAtFullSpeed(): boolean {
    return this.#fullSpeedMs > 0;
  }

  get hasTimeLeft(): boolean {
    return this.#unpaidMs < burstMs;
  }

  /** The share that one more build would get. */
  get offeredShare(): number {
    return this.#hasRoom ? this.shareOf(this.isLittleUsed, this.#waiting + 1) : 0;
  }

  get #hasRoom(): boolean {
    return this.#waiting < this.#maxWaiting && this.hasTimeLeft;
  }

  get #unpaidMs(): number {
    return (this.#paidUpAtMs - performance.now()) * paidShare;
  }

  /** For what share of the time a build may keep other requests waiting. Its own cost does not count against it. */
  shareOf(wasLittleUsed: boolean, waiting = this.#waiting): number {
    if (this.isAtFullSpeed) return 1;
    if (this.isOverdrawn) return backgroundShare.overdrawn;
    return wasLittleUsed && waiting <= light.waiting ? 1 : backgroundShare.usual;
  }

  /** Takes on a build, or refuses it. */
  enter(): void {
    if (!this.#hasRoom) this.#refuse();
    this.#waiting++;
  }

  leave(): void {
    this.#waiting--;
  }

  assertTimeLeft(): void {
    if (!this.hasTimeLeft) this.#refuse();
  }

  charge(ms: number): void {
    this.#fullSpeedMs -= ms;
    this.#paidUpAtMs = Math.max(this.#paidUpAtMs, performance.now()) + ms / paidShare;
  }

  #refuse(): never {
    const nowMs = performance.now();
    if (nowMs >= this.#refusals.untilMs) this.#refusals = { count: 0, untilMs: nowMs + 1000 };
    if (++this.#refusals.count >= overdrawnAfter) this.#overdrawnUntilMs = this.#refusals.untilMs + 1000;
    throw refusal;
  }
}
