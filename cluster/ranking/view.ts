import { randomUUID } from 'node:crypto';
import type { OwnWrite } from '../../core/change.ts';
import { Condition, sleep } from '../../core/condition.ts';
import { Counters } from '../../core/counters.ts';
import { keepProblem } from '../../core/each-at-once.ts';
import { type PhotoId, slotOfPhoto } from '../../core/photo-id.ts';
import type { ShardPosition } from '../../core/positions.ts';
import { Problem } from '../../core/problem.ts';
import type { Query } from '../../core/query.ts';
import type { Rating } from '../../core/rating.ts';
import type { ClusterStatus } from '../../core/schemas/monitoring.ts';
import type { SlotRange } from '../../core/slot-map.ts';
import { readCounters } from '../../index-db/ranking/counters.ts';
import { queueForReload } from '../../index-db/repair/reloads.ts';
import { freshWaitMs } from '../feed/barrier.ts';
import type { FeedDeps } from '../feed/open-feed.ts';
import type { Reads } from '../photos/reads.ts';
import { repeat } from '../process/repeat.ts';
import type { QueryCounts } from './queries/board-cache.ts';
import { type Evaluation, type Evaluator, nameCost } from './queries/evaluator.ts';
import { type Row, RowIndex, unknown } from './structures/row-index.ts';
import { Generation } from './view/generation.ts';
import { Lag, tolerableLagMs } from './view/lag.ts';
import type { Loader } from './view/loader.ts';
import { ViewState } from './view/view-state.ts';

const lagSampleMs = 200;
const sweepMs = 1000;
const manyNames = 500;
/** A place in the queue of reloads is a lease. The first holder stops renewing it after `turnMs`, in case its load is stuck. */
const queue = { pollMs: 250, leaseMs: 3000, turnMs: 300_000 };

type Counted = Awaited<ReturnType<typeof readCounters>>;

/** Keeps a proxy's state in step with the feed, and replaces it after a repair or a restore. */
export class View {
  /** Notified whenever the state advances. */
  readonly advanced: Condition = new Condition();
  readonly lag: Lag;
  readonly deps: FeedDeps;
  readonly reads: Reads;
  readonly counts: QueryCounts = { hits: 0, scans: 0, builds: 0 };
  /** Shards with own writes that the state has lost track of, and the time of the last of those. */
  readonly #untrackedAtMs = new Map<number, number>();
  readonly #cacheBytes: number | undefined;
  /** Its name in the queue of reloads. */
  readonly #id = randomUUID();
  #current: Generation;
  /** The one that is being loaded to take its place. */
  #next: Generation | undefined;
  #isReady = false;
  #becomingReady: Promise<void> | undefined;

  private constructor(deps: FeedDeps, reads: Reads, counted: Counted, cacheBytes?: number) {
    this.#cacheBytes = cacheBytes;
    this.reads = reads;
    this.deps = deps;
    this.lag = new Lag(deps, () => this.state);
    this.#current = this.#newGeneration(counted);
  }

  /** Loads the counters, which is all that it takes to vote. The photos follow in the background. */
  static async open(deps: FeedDeps, reads: Reads, cacheBytes?: number): Promise<View> {
    const { index, topology, signals, log, lifetime } = deps;
    const { signal } = lifetime;
    const counted = await readCounters(index);
    const view = new View(deps, reads, counted, cacheBytes);
    signals.on('written', ({ shard, write }) => view.#applyOwn(shard, write), signal);
    // A shard that does not answer in time shows as lag by itself.
    const backdated = Promise.allSettled(
      topology.parts.map(({ shard }) => view.lag.backdate(shard, counted.progress)),
    );
    await Promise.race([backdated, sleep(tolerableLagMs, signal)]);
    view.#current.start();
    view.#becomingReady = view.#becomeReady();
    lifetime.inBackground(view.#becomingReady);
    lifetime.inBackground(repeat('Reloading the view', log, signal, () => view.#renew()));
    lifetime.inBackground(repeat('Trimming the caches', log, signal, () => view.#sweep()));
    lifetime.inBackground(repeat('Measuring lag', log, signal, () => view.#sampleLag()));
    return view;
  }

  get state(): ViewState {
    return this.#current.state;
  }

  get evaluator(): Evaluator {
    return this.#current.evaluator;
  }

  /** Whether lists have begun to work. It stays true during a reload, which other proxies go through too. */
  get isReady(): boolean {
    return this.#isReady;
  }

  get status(): NonNullable<ClusterStatus['view']> {
    const { table, boards } = this.state;
    return {
      lagMs: Math.round(this.lag.ms),
      warm: this.#current.isWarm,
      bytes: boards.all.reduce((sum, { bytes }) => sum + bytes, Counters.bytes + table.bytes),
      fixedBytes: Counters.bytes + RowIndex.fixedBytes,
    };
  }

  /** Waits for `isReady`. */
  async ready(): Promise<void> {
    await this.#becomingReady;
  }

  /** Waits until it has the photos, but for those of a shard which is down. */
  loaded(): Promise<void> {
    const loadedOf = (loader: Loader, { from, to }: SlotRange): Promise<unknown> =>
      loader
        .loaded(
          Array.from({ length: to - from }, (_, at) => from + at),
          Infinity,
        )
        .catch(keepProblem);
    return this.#onCurrent(async ({ loader }) => {
      await Promise.all(
        this.deps.topology.parts.flatMap(({ slots }) => slots.map((range) => loadedOf(loader, range))),
      );
    });
  }

  /** Whether the state has a photo, and with every write to it that this proxy acknowledged. If not, call `lookUp`. */
  knows(photo: PhotoId): boolean {
    const { state } = this;
    if (state.table.rowOf(photo) === unknown || state.awaited(photo)) return false;
    const untracked = this.#untrackedAtMs;
    return untracked.size === 0 || !untracked.has(this.deps.topology.map.ownerOf(slotOfPhoto(photo)));
  }

  /** The same for the photos in some rows. */
  knowsRows(rows: readonly Row[]): boolean {
    const { state } = this;
    if (!state.awaitsAny && this.#untrackedAtMs.size === 0) return true;
    return rows.every((row) => this.knows(state.table.id(row)));
  }

  /** Whether it knows how the counters hold a photo, which `rankOf` needs. If not, call `lookUp`. */
  canRank(photo: PhotoId): boolean {
    const { state, loader } = this.#current;
    return loader.hasLoaded(slotOfPhoto(photo)) || state.table.rowOf(photo) !== unknown;
  }

  /** The global rank of a photo with this rating. */
  rankOf(photo: PhotoId, rating: Rating): number {
    return this.state.rankIn(this.state.counters, photo, rating);
  }

  /** Brings the state up to date with what the shards have of these photos. */
  lookUp(ids: readonly PhotoId[]): Promise<void> {
    return this.#onCurrent(({ loader }) => loader.lookUp(this.reads, ids));
  }

  /** Waits until the state has all that the shards had at these outbox positions. */
  async reach(positions: readonly ShardPosition[]): Promise<void> {
    await this.#onCurrent(({ loader }) => Promise.all(positions.map((readAt) => loader.reach(readAt))));
  }

  /** Works out an answer from some queries, at one moment. It makes no promise if that is cheap, and needs no shard. */
  evaluate<Result>(
    asker: string,
    queries: readonly Query[],
    evaluation: Evaluation<Result>,
  ): Result | Promise<Result> {
    const done = this.evaluator.tryNow(asker, queries, evaluation);
    return done ? done.value : this.#onCurrent(({ evaluator }) => evaluator.run(asker, queries, evaluation));
  }

  /** Reads a query, which takes milliseconds if it has thousands of names. Such a one waits for its asker's turn. */
  readInTurn<Result>(asker: string, names: number, read: () => Result): Result | Promise<Result> {
    if (names < manyNames) return read();
    return this.evaluate(asker, [], function* () {
      yield nameCost * names;
      return read();
    });
  }

  /** Waits until the state reflects every write acknowledged so far. */
  async catchUp(): Promise<void> {
    const { state } = this;
    const before = state.position;
    const end = await this.deps.barrier.fresh();
    // An end behind the state means that the index was restored.
    if (end.batch < before.batch || (end.batch === before.batch && end.token !== before.token))
      state.isVoid = true;
    const hasCaughtUp = (): boolean => !this.state.isOutdated && this.state.position.batch >= end.batch;
    if (state.isVoid) this.advanced.notify();
    if (!(await this.advanced.until(hasCaughtUp, freshWaitMs)))
      throw new Problem('unavailable', 'This proxy did not catch up with the feed in time.');
  }

  /** Without the global boards, every front page would be a scan of all photos. They need every shard. */
  async #becomeReady(): Promise<void> {
    const { topology, lifetime } = this.deps;
    await this.loaded();
    const isDone = (): boolean =>
      this.#current.isWarm || topology.parts.some(({ shard }) => topology.isDown(shard));
    while (!lifetime.signal.aborted && !isDone()) await this.advanced.until(isDone, sweepMs, lifetime.signal);
    this.#isReady = true;
  }

  /** Shows a write by this process without waiting for the feed. */
  #applyOwn(shard: number, write: OwnWrite): void {
    const isTracked = this.state.applyOwn(shard, write);
    if (this.#next?.state.applyOwn(shard, write) === false || !isTracked)
      this.#untrackedAtMs.set(shard, performance.now());
  }

  /** Runs `work` on the present state, and again if another takes its place meanwhile. */
  async #onCurrent<Result>(work: (generation: Generation) => Promise<Result>): Promise<Result> {
    while (true) {
      const generation = this.#current;
      try {
        const result = await work(generation);
        if (generation === this.#current) return result;
      } catch (error) {
        if (generation === this.#current) throw error;
      }
    }
  }

  #newGeneration({ progress, ...counters }: Counted): Generation {
    return new Generation(this, new ViewState(counters, progress, this.#cacheBytes));
  }

  /** Replaces a state that needs it. One that has only seen a repair serves on, until the next is whole. */
  async #renew(): Promise<void> {
    const { index, topology, lifetime } = this.deps;
    const until = (holds: () => boolean, ms = sweepMs): Promise<boolean> =>
      this.advanced.until(holds, ms, lifetime.signal);
    const old = this.#current;
    if (!(await until(() => old.state.needsReload))) return;
    // After a restore, it has photos and votes that the shards no longer have.
    const canServe = (): boolean => !old.state.isVoid && old.isWarm && !topology.isHealing;
    const cannotWait = (): boolean => !canServe() || old.state.isOutdated || lifetime.signal.aborted;
    const keepPlace = (): Promise<boolean> => queueForReload(index, this.#id, queue.leaseMs);
    while (!cannotWait() && !(await keepPlace())) await until(cannotWait, queue.pollMs);

    const next = this.#newGeneration(await readCounters(index));
    for (const [shard, { followed, reached, waiting }] of old.state.outboxes) {
      if (reached > followed || waiting.length > 0) this.#untrackedAtMs.set(shard, performance.now());
    }
    const isUrgent = !canServe();
    next.start(isUrgent ? undefined : old.state);
    const isDue = (): boolean =>
      isUrgent || (next.isWarm && next.state.position.batch >= old.state.position.batch);
    const isInVain = (): boolean =>
      !isUrgent && (next.state.needsReload || !canServe() || lifetime.signal.aborted);
    this.#next = next;
    const turnEndsAtMs = performance.now() + queue.turnMs;
    while (!isDue() && !isInVain()) {
      const isOver = await until(() => isDue() || isInVain());
      if (!isOver && performance.now() < turnEndsAtMs) await keepPlace().catch(() => {});
    }
    this.#next = undefined;
    if (isInVain()) return next.end();
    this.#current = next;
    old.end();
    this.advanced.notify();
    await queueForReload(index, this.#id, 0);
  }

  async #sweep(): Promise<void> {
    await sleep(sweepMs, this.deps.lifetime.signal);
    this.evaluator.sweep();
  }

  async #sampleLag(): Promise<void> {
    const { topology, lifetime } = this.deps;
    const { state, loader } = this.#current;
    this.lag.sample(topology.parts.map(({ shard }) => shard));
    for (const [shard, atMs] of this.#untrackedAtMs) {
      if (this.lag.currentAtMs(shard) > atMs) this.#untrackedAtMs.delete(shard);
    }
    const waiting = [...state.outboxes].flatMap(([shard, { waiting }]) =>
      waiting.slice(-1).map(({ position }) => ({ shard, position })),
    );
    await sleep(lagSampleMs, lifetime.signal);
    // Own writes that the feed has not brought by now are fetched from the outbox. If that fails, they wait on.
    for (const readAt of waiting) loader.reach(readAt).catch(() => {});
  }
}
