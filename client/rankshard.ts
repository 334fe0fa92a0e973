import { Batcher } from './batcher.ts';
import { type Completion, completionRequests } from './completion-requests.ts';
import { type FollowOptions, follow } from './follow.ts';
import type { Connect } from './http.ts';
import { InOrder } from './in-order.ts';
import { overFetch } from './over-fetch.ts';
import { isBatchable, pageRequests } from './page-requests.ts';
import { rankRequests, userRankRequests } from './rank-requests.ts';
import { type ClientOptions, type Init, Transport } from './transport.ts';
import type {
  Arguments,
  AroundQuery,
  Brief,
  BriefInit,
  BriefPath,
  BriefPhoto,
  Call,
  ContestRules,
  FeedRecord,
  Get,
  ItemOf,
  ListPath,
  Method,
  NewPhoto,
  NewTask,
  Page,
  Photo,
  RankQuery,
  Results,
  ResultsQuery,
  Standing,
  Tag,
  Task,
  TopQuery,
  UserRankQuery,
  UserStanding,
  VoteQuery,
  VoteReply,
} from './types.ts';
import { queryString } from './url.ts';
import { type NewVote, voteRequests } from './vote-requests.ts';
import { type WaitOptions, waitForTask } from './wait-for-task.ts';
import { type TaskHandler, type WorkOptions, work } from './work.ts';

const pageItems = 100;

/** A typed client of one cluster. `get`, `post`, `put`, `patch` and `delete` reach every JSON route. */
export class Rankshard {
  /** How requests are sent when the options have no `fetch`. */
  protected static readonly connect: Connect = overFetch((request) => fetch(request));

  readonly #transport: Transport;
  readonly #ranks: Batcher<string, Standing>;
  readonly #userRanks: Batcher<string, UserStanding>;
  readonly #pages: Batcher<string, Page<BriefPhoto>>;
  readonly #votes: Batcher<NewVote, VoteReply>;
  readonly #completions: Batcher<Completion, Task>;
  readonly #voteOrder = new InOrder<VoteReply>();

  readonly get: Get = this.#call('get') as Get;
  readonly post: Call<'post'> = this.#call('post');
  readonly put: Call<'put'> = this.#call('put');
  readonly patch: Call<'patch'> = this.#call('patch');
  readonly delete: Call<'delete'> = this.#call('delete');

  constructor(options: ClientOptions) {
    this.#transport = new Transport(options, new.target.connect);
    this.#ranks = new Batcher(this.#transport, rankRequests);
    this.#userRanks = new Batcher(this.#transport, userRankRequests);
    this.#pages = new Batcher(this.#transport, pageRequests);
    this.#votes = new Batcher(this.#transport, voteRequests);
    this.#completions = new Batcher(this.#transport, completionRequests);
  }

  /** Creates a photo. Give it a `key`, so that the request can be retried. */
  addPhoto(photo: NewPhoto): Promise<Photo> {
    return this.post('/v1/photos', { body: photo }) as Promise<Photo>;
  }

  photo(id: string): Promise<Photo> {
    return this.get('/v1/photos/{id}', { params: { path: { id } } });
  }

  /**
   * Casts or changes a vote. The votes of one turn of the event loop travel together, and one voter's votes on
   * one photo take effect in the order of the calls. With a `tag`, it counts in that contest alone.
   */
  vote(id: string, voter: string, score: number, query?: VoteQuery): Promise<VoteReply> {
    return this.#voteOrder.run(`${id} ${voter}`, () =>
      this.#votes.add({ photo: id, voter, score, tag: query?.tag }),
    );
  }

  /** Removes a vote, if there is one, after the voter's earlier calls on this photo. */
  unvote(id: string, voter: string, query?: VoteQuery): Promise<VoteReply> {
    return this.#voteOrder.run(`${id} ${voter}`, () =>
      this.delete('/v1/photos/{id}/votes/{voter}', { params: { path: { id, voter }, query } }),
    );
  }

  /** The standing of a photo on a board. The calls of one turn of the event loop travel together, by board. */
  rank(id: string, query?: RankQuery): Promise<Standing> {
    return this.#ranks.add(id, query);
  }

  /** A user's place in the photographers' ranking. These calls travel together too. */
  userRank(user: string, query?: UserRankQuery): Promise<UserStanding> {
    return this.#userRanks.add(user, query);
  }

  /** A page of a board, best first. The brief ones of one turn of the event loop travel together. */
  top(query: TopQuery & Brief): Promise<Page<BriefPhoto>>;
  top(query?: TopQuery): Promise<Page<Photo>>;
  async top(query?: TopQuery): Promise<Page<BriefPhoto>> {
    if (isBatchable(query)) return this.#pages.add(queryString(query));
    return this.get('/v1/top', { params: { query } });
  }

  /** A window of a board, with this photo in the middle. */
  around(id: string, query: AroundQuery & Brief): Promise<Page<BriefPhoto>>;
  around(id: string, query?: AroundQuery): Promise<Page<Photo>>;
  around(id: string, query?: AroundQuery): Promise<Page<BriefPhoto>> {
    return this.get('/v1/photos/{id}/around', { params: { path: { id }, query } });
  }

  /** Makes a tag a contest, or changes one. A rule that is left out stays as it is. */
  setContest(tag: string, rules: ContestRules): Promise<Tag> {
    return this.put('/v1/tags/{tag}', { params: { path: { tag } }, body: rules });
  }

  /** A page of a closed contest's results, best first. */
  results(tag: string, query?: ResultsQuery): Promise<Results> {
    return this.get('/v1/tags/{tag}/results', { params: { path: { tag }, query } });
  }

  /** Adds a task. Give it a `key`, so that the request can be retried. */
  enqueue(queue: string, task: NewTask): Promise<Task> {
    return this.post('/v1/queues/{queue}/tasks', {
      params: { path: { queue } },
      body: task,
    }) as Promise<Task>;
  }

  /** The task, once it is done, has failed for good or was cancelled. It sits out outages. */
  waitForTask(id: number, options: WaitOptions = {}): Promise<Task> {
    return waitForTask(this, id, options);
  }

  /** Every item of a list. Pages are fetched as the loop needs them, and `limit` is their size. */
  list<Path extends BriefPath>(path: Path, init: BriefInit<Path>): AsyncGenerator<BriefPhoto, void>;
  list<Path extends ListPath>(
    path: Path,
    ...init: Arguments<'get', Path>
  ): AsyncGenerator<ItemOf<Path>, void>;
  async *list(path: string, given?: unknown): AsyncGenerator<unknown, void> {
    const init = (given ?? {}) as Init;
    let query: Record<string, unknown> = { limit: pageItems, ...init.params?.query };
    for (;;) {
      const reply = await this.#transport.request('get', path, {
        ...init,
        params: { ...init.params, query },
      });
      const { items, next } = reply as Page<unknown>;
      yield* items;
      if (next === null) return;
      query = { ...query, cursor: next };
    }
  }

  /**
   * The feed's records, through a named reader that is made if need be, until `signal` aborts. A record is
   * acknowledged only after the loop's body has ended for it, so one that throws or breaks comes again.
   * It sits out outages, and throws `feed_gone` if records were lost.
   */
  follow(reader: string, options: FollowOptions = {}): AsyncGenerator<FeedRecord, void> {
    return follow(this, reader, options);
  }

  /**
   * Claims a queue's tasks and runs `handler` on each, renewing their leases. It sits out outages. Once `signal`
   * aborts it claims no more, and resolves when the running tasks have ended.
   */
  work(queue: string, handler: TaskHandler, options: WorkOptions = {}): Promise<void> {
    const complete = (completion: Completion): Promise<Task> => this.#completions.add(completion);
    return work({ post: this.post, complete }, queue, handler, options);
  }

  #call<M extends Method>(method: M): Call<M> {
    return ((path: string, init?: Init) => this.#transport.request(method, path, init)) as Call<M>;
  }
}
