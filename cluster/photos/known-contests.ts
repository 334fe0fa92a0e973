import { sleep } from '../../core/condition.ts';
import { type Contest, hasClosed } from '../../core/contest.ts';
import { readContest } from '../../index-db/contests.ts';
import { readRules } from '../../index-db/topology/rules.ts';
import type { Database } from '../../postgres/database.ts';
import { tellTime } from '../../shard-db/contests/entries.ts';
import type { Shard } from '../../shard-db/topology/shard.ts';
import type { FeedDeps } from '../feed/open-feed.ts';
import { repeat } from '../process/repeat.ts';
import { copyRulesTo } from '../topology/rules.ts';

/** A write waits this long for the index database's time. Without it, the shard's own clock decides until the next try. */
const telling = { waitMs: 250, retryMs: 2000 };

/** A proxy's copy of the contests. The shards enforce the rules: this only chooses boards, and watches the deadlines. */
export class KnownContests {
  readonly #deps: FeedDeps;
  #byTag = new Map<string, Contest>();
  #version = -1;
  #loading: Promise<void> | undefined;
  /** Every moment at which a contest opens, stops taking entries or closes, in order. */
  #deadlinesMs: number[] = [];
  /** When each shard is next to be told the time. */
  #dueAtMs = new WeakMap<Database, number>();

  private constructor(deps: FeedDeps) {
    this.#deps = deps;
  }

  static async follow(deps: FeedDeps): Promise<KnownContests> {
    const { topology, log, lifetime } = deps;
    const contests = new KnownContests(deps);
    await contests.#load();
    lifetime.inBackground(
      repeat('Following the contests', log, lifetime.signal, async () => {
        await topology.refreshed.until(() => contests.#isStale, 60_000, lifetime.signal);
        await contests.#load();
      }),
    );
    return contests;
  }

  hasOwnVotes(tag: string): boolean {
    return this.#byTag.get(tag)?.rules.ownVotes === true;
  }

  isBlind(tag: string): boolean {
    const contest = this.#byTag.get(tag);
    return contest?.rules.blind === true && !hasClosed(contest, this.#deps.topology.clock.nowMs());
  }

  /** If it knows of no contest with its own votes under this tag, waits until it would. */
  learnOf(tag: string): Promise<void> | undefined {
    return this.hasOwnVotes(tag) ? undefined : this.catchUp();
  }

  /** Waits until it has every change that was acknowledged so far. */
  async catchUp(): Promise<void> {
    await this.#deps.topology.refresh();
    await this.#load();
  }

  /** Whether a deadline has passed that a shard with a slow clock would not know of. */
  hasNewsFor({ database }: Shard): boolean {
    return Date.now() >= (this.#dueAtMs.get(database) ?? this.#deadlinesMs[0] ?? Infinity);
  }

  /** Gives a shard any rules that it has missed, and the index database's time. This proxy's clock may be the wrong one. */
  async tellTime(shard: Shard): Promise<void> {
    const [dueAtMs, deadlinesMs] = [this.#dueAtMs, this.#deadlinesMs];
    const answered = new AbortController();
    const reading = readContest(this.#deps.index, '')
      .catch(() => undefined)
      .finally(() => answered.abort());
    await sleep(telling.waitMs, answered.signal);
    const nowMs = answered.signal.aborted ? (await reading)?.nowMs : undefined;
    if (nowMs === undefined) return void dueAtMs.set(shard.database, Date.now() + telling.retryMs);

    const nextMs = deadlinesMs.find((ms) => ms > nowMs) ?? Infinity;
    // If this proxy's clock is ahead, it waits that much longer.
    const aheadMs = Math.max(0, Date.now() - nowMs - telling.waitMs);
    await copyRulesTo(this.#deps, shard);
    await tellTime(shard, nowMs);
    dueAtMs.set(shard.database, nextMs + aheadMs);
  }

  get #isStale(): boolean {
    return this.#version !== this.#deps.topology.rulesVersion;
  }

  async #load(): Promise<void> {
    while (this.#isStale) {
      this.#loading ??= this.#read().finally(() => {
        this.#loading = undefined;
      });
      await this.#loading;
    }
  }

  async #read(): Promise<void> {
    const { rulesVersion, clock } = this.#deps.topology;
    const { contests } = await readRules(this.#deps.index, 0);
    // The clock may be a little behind, and a contest that has just been closed would then stay blind.
    await clock.read();
    this.#version = rulesVersion;
    this.#byTag = new Map(contests.map((contest) => [contest.tag, contest]));
    this.#deadlinesMs = contests
      .flatMap(({ closesMs, rules }) => [closesMs, rules.opensMs, rules.entriesCloseMs])
      .filter((ms) => typeof ms === 'number')
      .sort((a, b) => a - b);
    this.#dueAtMs = new WeakMap();
  }
}
