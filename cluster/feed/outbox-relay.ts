import { type Change, type OwnWrite, parseChanges } from '../../core/change.ts';
import type { OutboxPosition } from '../../core/positions.ts';
import { isProblem, Problem } from '../../core/problem.ts';
import type { Rating } from '../../core/rating.ts';
import { readProgress } from '../../index-db/feed/batches.ts';
import { applyRatingCommands } from '../../index-db/ranking/counters.ts';
import { RatingCommands } from '../../index-db/ranking/rating-commands.ts';
import { type OutboxSpan, readOutbox } from '../../shard-db/feed.ts';
import type { Shard } from '../../shard-db/topology/shard.ts';
import type { TopologyDeps } from '../topology/deps.ts';

export interface RelayStep {
  /** How many change records it carried. */
  readonly changes: number;
  /** How far the index database is known to have this outbox. */
  readonly position: number;
  /** Whether more is likely to be waiting. */
  readonly hasMore: boolean;
}

const maxChangesPerSpan = 2000;
const maxOwnRows = 64;
/** How long an idle relay trusts the checkpoint that it remembers. */
const checkpointKeptMs = 1000;

/**
 * Carries one shard's outbox to the index database, a span at a time, in order and exactly once. Several may
 * run at once, because the index database ignores a span that does not start at its checkpoint.
 */
export class OutboxRelay {
  readonly #deps: Pick<TopologyDeps, 'index' | 'signals'>;
  readonly #shard: Shard;
  /** The records of this process's own rows, by token, until they are relayed. */
  readonly #own = new Map<number, readonly Change[]>();
  #known: { readonly checkpoint: OutboxPosition; readonly atMs: number } | undefined;
  #changesPerSpan = maxChangesPerSpan;
  /** The lowest rating that the top table took after the last span. */
  #reach: Rating | undefined;

  constructor(deps: Pick<TopologyDeps, 'index' | 'signals'>, shard: Shard) {
    this.#deps = deps;
    this.#shard = shard;
  }

  /** Spares it the parsing of a row that this process has just written. */
  expect({ token, changes }: OwnWrite): void {
    if (this.#own.size === maxOwnRows) this.#own.clear();
    if (token !== undefined) this.#own.set(token, changes);
  }

  /** Relays the next span, if there is one. Throws `rewound` if the shard or the index database was restored. */
  async step(): Promise<RelayStep> {
    const atMs = performance.now();
    const remembered = this.#known && atMs < this.#known.atMs + checkpointKeptMs ? this.#known : undefined;
    this.#known = undefined;
    const from = remembered ?? { checkpoint: await this.#readCheckpoint(), atMs };
    const again = { changes: 0, position: from.checkpoint.position, hasMore: true };
    try {
      const limit = this.#changesPerSpan;
      const span = await readOutbox(this.#shard, from.checkpoint, limit);
      if (!span) {
        this.#known = from;
        return { ...again, hasMore: false };
      }
      const { index, signals } = this.#deps;
      const changes = this.#changesOf(span);
      const commands = new RatingCommands(changes, this.#reach);
      const applied = await applyRatingCommands(index, this.#shard.id, from.checkpoint, span, commands);
      this.#reach = applied?.reach;
      if (!applied) return again;
      const { batch } = applied;
      this.#known = { checkpoint: { position: span.position, token: span.token }, atMs };
      this.#changesPerSpan = Math.min(2 * limit, maxChangesPerSpan);
      signals.emit('feed', { ...batch, changes });
      signals.bus?.publish('feed', batch);
      return { changes: span.size, position: span.position, hasMore: span.size >= limit };
    } catch (error) {
      // Only a checkpoint that was just read proves a restore: another relay may have passed a remembered one.
      if (remembered && isProblem(error, 'rewound')) return again;
      // A span that is too large for a time limit would otherwise be tried for ever.
      if (isProblem(error, 'unavailable')) this.#changesPerSpan = Math.ceil(this.#changesPerSpan / 2);
      throw error;
    }
  }

  #changesOf({ tokens, changes }: OutboxSpan): readonly Change[] {
    const rows = tokens.map((token) => this.#own.get(token));
    for (const token of tokens) this.#own.delete(token);
    return rows.every((row) => row !== undefined) ? ([] as Change[]).concat(...rows) : parseChanges(changes);
  }

  async #readCheckpoint(): Promise<OutboxPosition> {
    const checkpoint = (await readProgress(this.#deps.index)).checkpoints[this.#shard.id];
    if (!checkpoint) throw new Problem('conflict', `${this.#shard.name} has left the cluster.`);
    return checkpoint;
  }
}
