import type { BuildAllowance } from './build-allowance.ts';

const trialMs = 1000;

/** One build's place in an allowance, which pays for it and sets its speed. */
export class BuildPermit {
  #allowance: BuildAllowance;
  #wasLittleUsed: boolean;

  /** Throws if the allowance has no room. */
  constructor(allowance: BuildAllowance) {
    allowance.enter();
    this.#allowance = allowance;
    this.#wasLittleUsed = allowance.isLittleUsed;
  }

  get allowance(): BuildAllowance {
    return this.#allowance;
  }

  /** For what share of the time the build may now keep other requests waiting. */
  get share(): number {
    return this.#allowance.shareOf(this.#wasLittleUsed);
  }

  /** How long after the build a read shows that the board is in use. Among very many boards, a second read is mere chance. */
  get trialMs(): number {
    return this.#allowance.isOverdrawn ? Infinity : trialMs;
  }

  /** Moves to the allowance of a later request for the same board, if it is built faster there, or as fast and more surely. */
  consider(other: BuildAllowance): void {
    const own = this.#allowance;
    const gain = other.offeredShare - this.share;
    const isSurer = !own.hasTimeLeft || (other.isAtFullSpeed && !own.isAtFullSpeed);
    if (other === own || gain < 0 || (gain === 0 && !isSurer)) return;
    other.enter();
    own.leave();
    this.#allowance = other;
    this.#wasLittleUsed = other.isLittleUsed;
  }
}
