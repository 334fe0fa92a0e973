import { Batcher } from '../core/batcher.ts';
import { sleep } from '../core/condition.ts';
import { movedAway, Problem } from '../core/problem.ts';
import { coversAllSlots, holdsSlot } from '../core/slot-map.ts';
import { type Progress, readProgress } from '../index-db/feed.ts';
import type { Database } from '../postgres/database.ts';
import type { Shard } from '../shard-db/shard.ts';
import type { Feed } from './feed.ts';
import type { Heads } from './heads.ts';
import type { Signals } from './signals.ts';
import type { Topology } from './topology.ts';

/** How long a request waits at the barrier. */
export const freshWaitMs = 4000;

const pollMs = { first: 2, last: 100 };

/** The one barrier: it reads the outbox heads, and waits until the checkpoints have passed them. */
export class Barrier {
  readonly #index: Database;
  readonly #topology: Topology;
  readonly #heads: Heads;
  readonly #feed: Feed;
  readonly #signals: Signals;
  readonly #shared: Batcher<void, Progress>;

  constructor(index: Database, topology: Topology, heads: Heads, feed: Feed, signals: Signals) {
    this.#index = index;
    this.#topology = topology;
    this.#heads = heads;
    this.#feed = feed;
    this.#signals = signals;
    this.#shared = new Batcher(
      'The barrier',
      async (waiting) => {
        const progress = await this.indexed(freshWaitMs);
        return waiting.map(() => progress);
      },
      Infinity,
    );
  }

  /** `indexed`, for requests: those that arrive together share one wait. */
  fresh(): Promise<Progress> {
    return this.#shared.add();
  }

  /** Waits until every write acknowledged so far is in the index database. Returns that point in the feed. */
  async indexed(timeoutMs: number): Promise<Progress> {
    const positions = await this.#topology.retrying(async () => {
      const { parts } = this.#topology;
      const heads = await Promise.all(parts.map(({ shard }) => this.#heads.read(shard)));
      // Slots that none of them owns have moved to a shard that this map does not show yet.
      if (!coversAllSlots(heads.flatMap(({ ranges }) => ranges))) throw movedAway();
      return new Map(parts.map(({ shard }, index) => [shard.id, heads[index]?.position as number]));
    });
    return this.relayed(positions, timeoutMs);
  }

  /** Waits until the index database has applied these outbox positions, by shard id. */
  async relayed(positions: ReadonlyMap<number, number>, timeoutMs: number): Promise<Progress> {
    let progress: Progress | undefined;
    await this.#poll('The index database', timeoutMs, async () => {
      progress = await readProgress(this.#index);
      this.#feed.hearOf(progress.batch);
      const { checkpoints } = progress;
      // A shard that has no checkpoint any more was drained, and left nothing unrelayed.
      return [...positions].every(
        ([shard, position]) => (checkpoints[shard]?.position ?? position) >= position,
      );
    });
    return progress as Progress;
  }

  /** Waits until the tag boards in one slot have taken in a feed batch. */
  boardsInSlot(slot: number, batch: number, timeoutMs: number): Promise<void> {
    return this.#poll('The tag board', timeoutMs, () =>
      this.#topology.onOwner(slot, async (shard: Shard) => {
        const range = (await this.#heads.read(shard)).ranges.find((owned) => holdsSlot(owned, slot));
        if (!range) throw movedAway();
        return range.boards.batch >= batch;
      }),
    );
  }

  /** Waits until every write acknowledged so far is in the index database and on every tag board. */
  async settled(timeoutMs: number): Promise<Progress> {
    const progress = await this.indexed(timeoutMs);
    await this.#poll('The tag boards', timeoutMs, () =>
      this.#topology.retrying(async () => {
        const heads = await Promise.all(this.#topology.parts.map(({ shard }) => this.#heads.read(shard)));
        const ranges = heads.flatMap((head) => head.ranges);
        if (!coversAllSlots(ranges)) throw movedAway();
        return ranges.every(({ boards }) => boards.batch >= progress.batch);
      }),
    );
    return progress;
  }

  async #poll(what: string, timeoutMs: number, isDone: () => Promise<boolean>): Promise<void> {
    const giveUpAtMs = performance.now() + timeoutMs;
    for (let restMs = pollMs.first; !(await isDone()); restMs = Math.min(restMs * 1.5, pollMs.last)) {
      if (performance.now() >= giveUpAtMs) {
        throw new Problem('unavailable', `${what} did not catch up in time. Check that a worker is running.`);
      }
      this.#signals.emit('hurry', null);
      await sleep(restMs);
    }
  }
}
