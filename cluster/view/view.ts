import type { Change } from '../../core/change.ts';
import { Condition, sleep } from '../../core/condition.ts';
import { Counters } from '../../core/counters.ts';
import type { FeedMark, ShardMoment } from '../../core/marks.ts';
import type { Photo } from '../../core/photo.ts';
import { type PhotoId, slotOfPhoto } from '../../core/photo-id.ts';
import { type PhotoState, PhotoStates, stateOf, unknown } from '../../core/photo-states.ts';
import { Problem } from '../../core/problem.ts';
import type { ClusterStatus } from '../../core/schemas/status.ts';
import type { FeedProgress } from '../../index-db/feed.ts';
import { readCounters } from '../../index-db/ranking.ts';
import { freshWaitMs } from '../barrier.ts';
import type { FeedBatch } from '../feed.ts';
import { follow } from '../follow.ts';
import type { Links } from '../links.ts';
import type { Reads } from '../reads.ts';
import { repeat } from '../repeat.ts';
import type { Census } from './board-mirror.ts';
import { Lag } from './lag.ts';
import { LookAhead } from './look-ahead.ts';
import { Memory } from './memory.ts';
import { warmUp } from './warm-up.ts';

/** A proxy that is further behind than this says so. */
export const tolerableLagMs = 1000;

const lagSampleMs = 200;

/** Keeps a proxy's memory in step with the feed. A process that serves no ranks never starts it. */
export class View {
  /** Notified whenever the memory advances. */
  readonly advanced: Condition = new Condition();
  readonly lag: Lag;
  readonly #links: Links;
  readonly #reads: Reads;
  /** Shards with own writes that the memory does not show, and the time of the last of those. */
  readonly #unshownAtMs = new Map<number, number>();
  #memory: Memory | undefined;
  #ahead: LookAhead | undefined;
  #warmed: Memory | undefined;

  constructor(links: Links, reads: Reads) {
    this.#reads = reads;
    this.#links = links;
    this.lag = new Lag(links, () => this.memory);
  }

  get memory(): Memory {
    if (!this.#memory) throw new Error('The view has not been started.');
    return this.#memory;
  }

  get status(): ClusterStatus['view'] {
    if (!this.#memory) return undefined;
    return {
      lagMs: Math.round(this.lag.ms),
      warm: this.#warmed === this.#memory,
      bytes: Counters.bytes + this.#memory.global.bytes,
      fixedBytes: Counters.bytes + PhotoStates.fixedBytes,
    };
  }

  /** Loads the counters, which is all that it takes to answer. The photos follow in the background. */
  async start(): Promise<void> {
    const { feed, log, signal, topology, inBackground } = this.#links;
    const mark = await this.#load();
    // A shard that does not answer in time shows as lag by itself.
    const backdated = Promise.allSettled(topology.parts.map(({ shard }) => this.lag.backdate(shard, mark)));
    await Promise.race([backdated, sleep(tolerableLagMs, signal)]);
    const follower = { name: 'The view', start: () => this.#load(), apply: this.#apply.bind(this) };
    inBackground(follow(feed, follower, log, signal, mark));
    inBackground(repeat('Warming the view', log, signal, () => this.#keepWarm()));
    inBackground(
      repeat('Measuring lag', log, signal, () => {
        this.lag.sample(topology.parts.map(({ shard }) => shard));
        for (const [shard, atMs] of this.#unshownAtMs) {
          if (this.lag.currentAtMs(shard) > atMs) this.#unshownAtMs.delete(shard);
        }
        return sleep(lagSampleMs, signal);
      }),
    );
  }

  /** A photo's state, never older than a write that this proxy acknowledged. If unknown, ask its shard. */
  stateOf(photo: PhotoId): PhotoState {
    if (
      this.#unshownAtMs.size > 0 &&
      this.#unshownAtMs.has(this.#links.topology.map.ownerOf(slotOfPhoto(photo)))
    ) {
      return unknown;
    }
    return this.memory.global.counted(photo);
  }

  /** Lays this proxy's writes on top of the memory. It waits only for photos that have not been loaded yet. */
  async applyOwn(moment: ShardMoment, changes: readonly Change[]): Promise<void> {
    const ahead = this.#ahead;
    if (!ahead) return;
    const strangers = changes.filter((change) => !ahead.memory.canShow(change));
    if (strangers.length > 0 && ahead.memory.beganBy(moment)) {
      if (await ahead.cover(moment, this.#impatience(ahead, tolerableLagMs))) {
        for (const change of strangers) ahead.memory.global.learn(change.photo, stateOf(change));
      }
    }
    if (!this.memory.applyOwn(moment, changes)) this.#unshownAtMs.set(moment.shard, performance.now());
  }

  /**
   * The global counters, and how they hold each of these photos, which may take loading. `read` are those that
   * were just read from their shards. Throws `unavailable` rather than guess.
   */
  async census(ids: readonly PhotoId[], read: readonly Photo[] = []): Promise<Census> {
    const ahead = this.#ahead as LookAhead;
    const { memory } = ahead;
    const strangers = new Set(ids.filter((id) => memory.global.counted(id) === unknown));
    if (strangers.size === 0) return memory.global;

    const photos = read.filter(({ id, moment }) => memory.beganBy(moment) && strangers.delete(id));
    photos.push(...(await this.#reads.photos([...strangers])).values());
    const givesUp = this.#impatience(ahead, freshWaitMs);
    for (const photo of photos) {
      if (await ahead.cover(photo.moment, givesUp)) memory.global.learn(photo.id, stateOf(photo));
      else if (ahead === this.#ahead)
        throw new Problem('unavailable', 'This proxy is still loading its ratings.');
    }
    return ahead === this.#ahead ? memory.global : this.census(ids, read);
  }

  /** Waits until the memory reflects every write acknowledged so far. Returns the feed batch that took. */
  async catchUp(): Promise<number> {
    const { memory } = this;
    const before = memory.mark;
    const head = await this.#links.barrier.fresh();
    // A head behind the memory means that the index was restored, and that this memory is about to be replaced.
    const isVoid = head.batch < before.batch || (head.batch === before.batch && head.token !== before.token);
    const hasCaughtUp = (): boolean =>
      !(isVoid && this.memory === memory) && this.memory.mark.batch >= head.batch;
    if (!(await this.advanced.until(hasCaughtUp, freshWaitMs))) {
      throw new Problem('unavailable', 'This proxy did not catch up with the feed in time.');
    }
    return head.batch;
  }

  async #load(): Promise<FeedProgress> {
    const { progress, ...counters } = await readCounters(this.#links.index);
    for (const shard of this.#memory?.shardsAhead ?? []) this.#unshownAtMs.set(shard, performance.now());
    this.#memory = new Memory(counters, progress);
    this.#ahead = new LookAhead(this.#memory, this.#links, this.advanced);
    this.advanced.notify();
    return progress;
  }

  #apply(batches: readonly FeedBatch[]): FeedMark | undefined {
    if (batches.some(({ kind }) => kind === 'repair')) return undefined;
    for (const batch of batches) this.memory.applyBatch(batch);
    this.lag.update();
    this.advanced.notify();
    return this.memory.mark;
  }

  /** Gives up on a memory after a while, or once another has replaced it. */
  #impatience(ahead: LookAhead, ms: number): () => boolean {
    const endMs = performance.now() + ms;
    return () => ahead !== this.#ahead || performance.now() > endMs;
  }

  async #keepWarm(): Promise<void> {
    const ahead = this.#ahead as LookAhead;
    const isReplaced = this.#impatience(ahead, Infinity);
    if (this.#warmed !== ahead.memory) {
      await warmUp(
        this.#links,
        ahead.memory,
        async (moment) => (await ahead.cover(moment, isReplaced)) && !isReplaced(),
      );
      this.#warmed = ahead.memory;
    }
    await this.advanced.until(isReplaced, 60_000, this.#links.signal);
  }
}
