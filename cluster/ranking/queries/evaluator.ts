import { slotOf } from '../../../core/hash.ts';
import { type Query, tagsOf } from '../../../core/query.ts';
import type { Loader } from '../view/loader.ts';
import { loadTags } from '../view/tag-loader.ts';
import { TagSet } from '../view/tag-set.ts';
import type { ViewState } from '../view/view-state.ts';
import { BoardCache, type QueryCounts } from './board-cache.ts';
import { keepWithinBudget } from './budget.ts';
import { PhotoListing } from './photo-listing.ts';
import { type Steps, Turns } from './turns.ts';

/** Works out an answer, which must refer to no row, since rows change as soon as it ends. It may be begun more than once. */
export type Evaluation<Result> = (evaluator: Evaluator) => Steps<Result>;

const tagsPerLoad = 256;
/** What it costs to read a name, or to look it up, in rows scanned. */
export const nameCost = 50;

/** Answers queries on one state: it fetches what they need, and runs them at once or in their asker's turn. */
export class Evaluator {
  readonly state: ViewState;
  readonly cache: BoardCache;
  readonly #loader: Loader;
  readonly #turns: Turns;

  constructor(state: ViewState, loader: Loader, counts: QueryCounts) {
    this.state = state;
    this.#loader = loader;
    this.#turns = new Turns(state, loader.signal);
    this.cache = new BoardCache(state, loader, this.#turns, counts);
    keepWithinBudget(state);
  }

  /** For an evaluation, of a query that it was run with. */
  photos(query: Query): PhotoListing {
    return new PhotoListing(this.state, this.cache, query);
  }

  /** The answer, if it is cheap and needs no shard. */
  tryNow<Result>(
    asker: string,
    queries: readonly Query[],
    evaluate: Evaluation<Result>,
  ): { value: Result } | undefined {
    if (!queries.every((query) => this.#isLoaded(query))) return undefined;
    return this.#turns.tryNow(asker, evaluate(this), costOfNames(queries));
  }

  run<Result>(asker: string, queries: readonly Query[], evaluate: Evaluation<Result>): Promise<Result> {
    const tags = [...new Set(queries.flatMap(tagsOf))];
    return this.withTags(tags, async () => {
      for (const { tags, users } of queries) {
        if (tags.length === 0) await (users ? this.#loader.loaded(slotsOf(users)) : this.#loader.loadedAll());
      }
      return this.#turns.run(asker, evaluate(this), costOfNames(queries));
    });
  }

  /** Loads the sets of these tags, and keeps them while `work` runs. */
  async withTags<Result>(tags: readonly string[], work: () => Promise<Result>): Promise<Result> {
    const held: TagSet[] = [];
    try {
      for (let at = 0; at < tags.length; at += tagsPerLoad)
        await this.#hold(tags.slice(at, at + tagsPerLoad), held);
      return await work();
    } finally {
      for (const set of held) set.holders--;
    }
  }

  /** Keeps the caches within their bounds. Call it once a second. */
  sweep(): void {
    const { boards, table, snapshots } = this.state;
    for (const board of boards.all) this.cache.review(board);
    keepWithinBudget(this.state);
    table.users.forgetEmptiedBefore(Math.min(...[...snapshots].map(({ takenAtMs }) => takenAtMs)));
  }

  #isLoaded(query: Query): boolean {
    for (const tag of tagsOf(query)) {
      const set = this.state.tags.get(tag);
      if (!set?.isLoaded) return false;
      set.idleSeconds = 0;
    }
    return query.tags.length > 0 || this.#loader.hasLoadedAll;
  }

  /** Adds the sets of these tags to `held`, and waits until they are loaded. Queries share each load. */
  async #hold(tags: readonly string[], held: TagSet[]): Promise<void> {
    const known = this.state.tags;
    const added = new Map(tags.filter((tag) => !known.has(tag)).map((tag) => [tag, new TagSet()]));
    if (added.size > 0) {
      const loading = loadTags(this.#loader, this.state, added).catch((error) => {
        for (const tag of added.keys()) known.delete(tag);
        throw error;
      });
      for (const [tag, set] of added) known.set(tag, Object.assign(set, { loading }));
    }
    const sets = tags.map((tag) => known.get(tag) as TagSet);
    for (const set of sets) [set.holders, set.idleSeconds] = [set.holders + 1, 0];
    held.push(...sets);
    await Promise.all(new Set(sets.map(({ loading }) => loading)));
  }
}

function costOfNames(queries: readonly Query[]): number {
  const namesOf = ({ users, notUsers, anyTags, notTags }: Query): number =>
    (users?.size ?? 0) + notUsers.size + (anyTags?.size ?? 0) + notTags.size;
  return nameCost * queries.reduce((sum, query) => sum + namesOf(query), 0);
}

function* slotsOf(users: Iterable<string>): Generator<number> {
  for (const user of users) yield slotOf(user);
}
