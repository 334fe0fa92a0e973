import type { Condition } from '../../core/condition.ts';
import type { ShardMoment } from '../../core/marks.ts';
import { uncounted } from '../../core/photo-states.ts';
import { isProblem } from '../../core/problem.ts';
import { previewOutbox } from '../../shard-db/outbox.ts';
import type { Links } from '../links.ts';
import type { Memory } from './memory.ts';

const changesPerPreview = 2000;
const retryMs = 100;

/**
 * Makes what is read from a shard safe to put into a memory, though the shard is ahead of it. A photo that has
 * changed in between is still counted as it was before its first change, which the shard's outbox tells. Once
 * those are known, any photo that is still unknown is counted just as its shard has it.
 */
export class LookAhead {
  readonly memory: Memory;
  readonly #links: Links;
  readonly #advanced: Condition;
  readonly #previewed = new Map<number, number>();
  readonly #previewing = new Map<number, Promise<boolean>>();

  /** `advanced` is notified whenever the memory advances. */
  constructor(memory: Memory, links: Links, advanced: Condition) {
    this.memory = memory;
    this.#links = links;
    this.#advanced = advanced;
  }

  covers({ shard, position }: ShardMoment): boolean {
    return this.#reachOn(shard) >= position;
  }

  /** Returns whether it covers `moment`, once it does or `givesUp`. */
  async cover(moment: ShardMoment, givesUp: () => boolean): Promise<boolean> {
    const { signal } = this.#links;
    while (!this.covers(moment) && !givesUp() && !signal.aborted) {
      let preview = this.#previewing.get(moment.shard);
      if (!preview) {
        preview = this.#preview(moment.shard).finally(() => this.#previewing.delete(moment.shard));
        this.#previewing.set(moment.shard, preview);
      }
      // Where the outbox cannot tell, the feed will.
      if (!(await preview)) await this.#advanced.until(() => this.covers(moment), retryMs, signal);
    }
    return this.covers(moment);
  }

  #reachOn(shard: number): number {
    return Math.max(this.memory.positionOf(shard), this.#previewed.get(shard) ?? 0);
  }

  /** Returns whether it got further. */
  async #preview(id: number): Promise<boolean> {
    const shard = this.#links.topology.shards.find((member) => member.id === id);
    try {
      const span = shard && (await previewOutbox(shard, this.#reachOn(id), changesPerPreview));
      if (!span) return false;
      for (const { photo, oldRating } of span.changes)
        this.memory.global.learn(photo, oldRating ?? uncounted);
      this.#previewed.set(id, span.position);
      return true;
    } catch (error) {
      if (isProblem(error, 'unavailable', 'overloaded')) return false;
      throw error;
    }
  }
}
