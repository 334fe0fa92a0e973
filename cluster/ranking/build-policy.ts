import type { Asker } from '../../core/board-spec.ts';
import { isPopular } from './board-budget.ts';
import { type AllowanceTerms, BuildAllowance, burstMs } from './build-allowance.ts';

const terms = {
  trusted: { maxWaiting: 256, fullSpeedMs: Infinity },
  /** A new proxy has to build all of a site's boards at once. */
  publicPopular: { maxWaiting: 256, fullSpeedMs: burstMs },
  /** A background build may take long, and its caller holds a connection meanwhile. */
  publicRare: { maxWaiting: 64, fullSpeedMs: 0 },
} satisfies Record<string, AllowanceTerms>;

/**
 * Says who pays for a filtered board. Each key has one allowance for its popular boards and one for the rest, so a key that
 * asks for endless boards crowds out only its own. A `read` key may be public, so most of its builds run in the background.
 */
export class BuildPolicy {
  readonly #allowances = new Map<string, Record<'popular' | 'rare', BuildAllowance>>();

  allowanceOf(asker: Asker, reads: number): BuildAllowance {
    const both = this.#allowances.get(asker.keyHash) ?? this.#addAllowances(asker);
    return isPopular(reads) ? both.popular : both.rare;
  }

  #addAllowances({ keyHash, role }: Asker): Record<'popular' | 'rare', BuildAllowance> {
    const both = {
      popular: new BuildAllowance(role === 'read' ? terms.publicPopular : terms.trusted),
      rare: new BuildAllowance(role === 'read' ? terms.publicRare : terms.trusted),
    };
    this.#allowances.set(keyHash, both);
    return both;
  }
}
