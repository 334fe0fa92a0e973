import type { BuildAllowance } from './build-allowance.ts';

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

  /** Moves to the allowance of a later request for the same board, if it is built faster there. */
  consider(other: BuildAllowance): void {
    if (other === this.#allowance || other.offeredShare <= this.share) return;
    other.enter();
    this.#allowance.leave();
    this.#allowance = other;
    this.#wasLittleUsed = other.isLittleUsed;
  }
}
