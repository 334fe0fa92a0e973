import type { Asker } from '../../core/board-spec.ts';
import { isPopular } from './board-budget.ts';
import { BuildAllowance } from './build-allowance.ts';
import type { KeptBoard } from './family.ts';

type Demand = Pick<KeptBoard, 'asker' | 'reads'>;

/** A background build may take long, and its caller holds a connection meanwhile. */
const maxWaiting = { background: 64, other: 256 };
/** For what share of the time a background build may keep other requests waiting. */
const backgroundShare = { usual: 0.05, overdrawn: 0.01 };
const trialMs = 1000;

/**
 * Decides which filtered boards are built, and how fast. Each key has one allowance for its popular boards and one for the
 * rest, so a key that asks for endless boards crowds out only its own rare ones. A `read` key may be public, so its rare
 * boards are built in the background, unless it asks for just one now and then.
 */
export class BuildPolicy {
  readonly #allowances = new Map<string, Record<'popular' | 'rare', BuildAllowance>>();

  /** Starts a build, or refuses it. */
  admit(demand: Demand, build: () => Promise<void>): Promise<void> {
    return this.#allowanceOf(demand)?.admit(build) ?? build();
  }

  /** Call when a build's turn has come. */
  assertTimeLeft(demand: Demand): void {
    this.#allowanceOf(demand)?.assertTimeLeft();
  }

  /** Call before a build. The result tells, at any moment, for what share of the time it may keep other requests waiting. */
  shareOf(demand: Demand): () => number {
    const allowance = this.#allowanceOf(demand);
    const wasLittleUsed = allowance?.isLittleUsed;
    return () => {
      if (!allowance || demand.asker?.role !== 'read' || isPopular(demand.reads)) return 1;
      if (allowance.isOverdrawn) return backgroundShare.overdrawn;
      return wasLittleUsed && allowance.hasFewWaiting ? 1 : backgroundShare.usual;
    };
  }

  charge(demand: Demand, ms: number): void {
    this.#allowanceOf(demand)?.charge(ms);
  }

  /** How long after its build a read shows that a board is in use. Among very many boards, a second read is mere chance. */
  trialMsOf(demand: Demand): number {
    return this.#allowanceOf(demand)?.isOverdrawn ? Infinity : trialMs;
  }

  #allowanceOf({ asker, reads }: Demand): BuildAllowance | undefined {
    if (!asker) return undefined;
    const both = this.#allowances.get(asker.keyHash) ?? this.#addAllowances(asker);
    return isPopular(reads) ? both.popular : both.rare;
  }

  #addAllowances(asker: Asker): Record<'popular' | 'rare', BuildAllowance> {
    const both = {
      popular: new BuildAllowance(maxWaiting.other),
      rare: new BuildAllowance(asker.role === 'read' ? maxWaiting.background : maxWaiting.other),
    };
    this.#allowances.set(asker.keyHash, both);
    return both;
  }
}
