import { Caller, type RetryOptions } from './caller.ts';
import { invalid } from './error.ts';
import { type FollowOptions, follow } from './follow.ts';
import { idLists } from './id-lists.ts';
import { copyOf, newCall, type Parts } from './new-call.ts';
import type { HttpMethod, Transport } from './transport.ts';
import type {
  Abortable,
  Arguments,
  AroundQuery,
  BodyOf,
  Brief,
  BriefInit,
  BriefPath,
  BriefPhoto,
  Chart,
  ContestRules,
  Edition,
  FeedRecord,
  Get,
  ItemOf,
  LatestQuery,
  ListPath,
  Name,
  NewPhoto,
  NewTask,
  NextQuery,
  Page,
  Photo,
  PhotoPatch,
  Query,
  RankQuery,
  Reader,
  Reply,
  Results,
  ResultsQuery,
  RouteCall,
  Standing,
  Tag,
  Task,
  TopQuery,
  UserRankQuery,
  UserStanding,
  Vote,
  VoteQuery,
  VoteReply,
} from './types.ts';
import { type WaitOptions, waitForTask } from './wait-for-task.ts';
import { type TaskHandler, type WorkOptions, work } from './work.ts';

/** The last argument of `get`, `post` and the like, with its route's types left behind. */
interface Init extends Pick<Parts, 'body' | 'headers'>, Abortable {
  readonly params?: Pick<Parts, 'path' | 'query'>;
}

const pageItems = 100;

/** The calls that an app makes of a cluster. `get`, `post`, `put`, `patch` and `delete` reach every JSON route. */
export class Client {
  readonly #caller: Caller;

  readonly get: Get = this.#anyRoute('GET');
  readonly post: RouteCall<'post'> = this.#anyRoute('POST');
  readonly put: RouteCall<'put'> = this.#anyRoute('PUT');
  readonly patch: RouteCall<'patch'> = this.#anyRoute('PATCH');
  readonly delete: RouteCall<'delete'> = this.#anyRoute('DELETE');

  constructor(transport: Transport, options: RetryOptions = {}) {
    this.#caller = new Caller(transport, options);
  }

  /** Creates a photo. Give it a `key`, so that the request can be retried. */
  addPhoto(photo: NewPhoto, options?: Abortable): Promise<Photo> {
    return this.#call('POST', '/v1/photos', { body: photo, query: options });
  }

  /** A photo, by its id or as `key:K`. Every method takes either. */
  photo(id: string, query?: Query<'getPhoto'>): Promise<Photo> {
    return this.#call('GET', '/v1/photos/{id}', { path: { id }, query });
  }

  /** These photos, in this order. */
  async photos(
    ids: readonly string[],
    query?: Omit<Query<'findPhotos'>, 'ids' | 'key' | 'user' | 'limit' | 'cursor'>,
  ): Promise<Reply<'get', '/v1/photos'>> {
    const pages = await Promise.all(
      idLists(ids).map((list) =>
        this.#call<Reply<'get', '/v1/photos'>>('GET', '/v1/photos', { query: { ...query, ids: list } }),
      ),
    );
    return { items: pages.flatMap(({ items }) => items), next: null };
  }

  /** Changes the fields that `patch` names. Null clears one. */
  updatePhoto(id: string, patch: PhotoPatch, options?: Abortable): Promise<Photo> {
    return this.#call('PATCH', '/v1/photos/{id}', { path: { id }, body: patch, query: options });
  }

  /** Takes a photo off every board. It keeps its votes. */
  hide(id: string, options?: Abortable): Promise<Photo> {
    return this.updatePhoto(id, { hidden: true }, options);
  }

  unhide(id: string, options?: Abortable): Promise<Photo> {
    return this.updatePhoto(id, { hidden: false }, options);
  }

  deletePhoto(id: string, options?: Abortable): Promise<void> {
    return this.#call('DELETE', '/v1/photos/{id}', { path: { id }, query: options });
  }

  /** Tags a photo, which enters it if the tag is a contest. */
  addTag(id: string, tag: string, options?: Abortable): Promise<Photo> {
    return this.#call('PUT', '/v1/photos/{id}/tags/{tag}', { path: { id, tag }, query: options });
  }

  removeTag(id: string, tag: string, options?: Abortable): Promise<Photo> {
    return this.#call('DELETE', '/v1/photos/{id}/tags/{tag}', { path: { id, tag }, query: options });
  }

  /**
   * Casts or changes a vote. One voter's votes on one photo take effect in the order of the calls. With a `tag`,
   * it counts in that contest alone.
   */
  vote(id: string, voter: Name, score: number, query?: VoteQuery): Promise<VoteReply> {
    if (typeof score !== 'number') return Promise.reject(invalid('score must be a number.'));
    return this.#vote('PUT', { path: { id, voter }, query, body: { score }, mayBatch: true });
  }

  /** Removes a vote, if there is one, after the voter's earlier calls on this photo. */
  unvote(id: string, voter: Name, query?: VoteQuery): Promise<VoteReply> {
    return this.#vote('DELETE', { path: { id, voter }, query });
  }

  /** One voter's vote on a photo. */
  voteOf(id: string, voter: Name, query?: Query<'getVote'>): Promise<Vote> {
    return this.#call('GET', '/v1/photos/{id}/votes/{voter}', { path: { id, voter }, query });
  }

  /** A page of the votes on a photo. */
  photoVotes(id: string, query?: Query<'listPhotoVotes'>): Promise<Page<Vote>> {
    return this.#call('GET', '/v1/photos/{id}/votes', { path: { id }, query });
  }

  /** The standing of a photo on a board. */
  rank(id: string, query?: RankQuery): Promise<Standing> {
    return this.#call('GET', '/v1/photos/{id}/rank', { path: { id }, query, mayBatch: true });
  }

  /** The standing that one more photo with this rating would have. */
  rankOfRating(rating: number, query?: Omit<Query<'getRankOfRating'>, 'rating'>): Promise<Standing> {
    return this.#call('GET', '/v1/rank', { query: { ...query, rating } });
  }

  /** A page of a board, best first. */
  top(query: TopQuery & Brief): Promise<Page<BriefPhoto>>;
  top(query?: TopQuery): Promise<Page<Photo>>;
  top(query?: TopQuery): Promise<Page<BriefPhoto>> {
    return this.#call('GET', '/v1/top', { query, mayBatch: true });
  }

  /** A window of a board, with this photo in the middle. */
  around(id: string, query: AroundQuery & Brief): Promise<Page<BriefPhoto>>;
  around(id: string, query?: AroundQuery): Promise<Page<Photo>>;
  around(id: string, query?: AroundQuery): Promise<Page<BriefPhoto>> {
    return this.#call('GET', '/v1/photos/{id}/around', { path: { id }, query, mayBatch: true });
  }

  /** A page of the newest photos, rated or not. */
  latest(query: LatestQuery & Brief): Promise<Page<BriefPhoto>>;
  latest(query?: LatestQuery): Promise<Page<Photo>>;
  latest(query?: LatestQuery): Promise<Page<BriefPhoto>> {
    return this.#call('GET', '/v1/latest', { query, mayBatch: true });
  }

  /** Photos that `query.voter` may rate and has not, fewest votes first. */
  next(query: NextQuery): Promise<Page<Photo>> {
    return this.#call('GET', '/v1/next', { query });
  }

  /** A board's photos, counted by rating. */
  histogram(query?: Query<'getHistogram'>): Promise<Reply<'get', '/v1/histogram'>> {
    return this.#call('GET', '/v1/histogram', { query });
  }

  /** A page of the photographers' ranking. */
  photographers(query?: Query<'listUsers'>): Promise<Reply<'get', '/v1/users'>> {
    return this.#call('GET', '/v1/users', { query });
  }

  /** A user's totals. */
  user(user: Name, query?: Query<'getUser'>): Promise<Reply<'get', '/v1/users/{user}'>> {
    return this.#call('GET', '/v1/users/{user}', { path: { user }, query });
  }

  /** A user's place in the photographers' ranking. */
  userRank(user: Name, query?: UserRankQuery): Promise<UserStanding> {
    return this.#call('GET', '/v1/users/{user}/rank', { path: { user }, query, mayBatch: true });
  }

  /** A page of a user's photos. */
  userPhotos(user: Name, query?: Query<'listUserPhotos'>): Promise<Page<Photo>> {
    return this.#call('GET', '/v1/users/{user}/photos', { path: { user }, query });
  }

  /** A page of the votes that a user has cast. */
  userVotes(user: Name, query?: Query<'listUserVotes'>): Promise<Reply<'get', '/v1/users/{user}/votes'>> {
    return this.#call('GET', '/v1/users/{user}/votes', { path: { user }, query });
  }

  countUserVotes(
    user: Name,
    query?: Query<'countUserVotes'>,
  ): Promise<Reply<'get', '/v1/users/{user}/votes/count'>> {
    return this.#call('GET', '/v1/users/{user}/votes/count', { path: { user }, query });
  }

  /** Starts a task that removes the votes that a user has cast. */
  voidVotes(user: Name, query?: Query<'voidUserVotes'>): Promise<Task> {
    return this.#call('DELETE', '/v1/users/{user}/votes', { path: { user }, query });
  }

  /** Starts a task that removes a user's photos and votes. */
  eraseUser(user: Name, options?: Abortable): Promise<Task> {
    return this.#call('DELETE', '/v1/users/{user}', { path: { user }, query: options });
  }

  /** A page of the tag directory. */
  tags(query?: Query<'listTags'>): Promise<Page<Tag>> {
    return this.#call('GET', '/v1/tags', { query });
  }

  /** A tag, with its rules if it is a contest. */
  tag(tag: string, query?: Query<'getTag'>): Promise<Tag> {
    return this.#call('GET', '/v1/tags/{tag}', { path: { tag }, query });
  }

  /** Starts a task that replaces a tag with another on every photo. */
  mergeTag(tag: string, into: string, options?: Abortable): Promise<Task> {
    return this.#call('POST', '/v1/tags/{tag}/merge', { path: { tag }, body: { into }, query: options });
  }

  /** Makes a tag a contest, or changes one. A rule that is left out stays as it is. */
  setContest(tag: string, rules: ContestRules, options?: Abortable): Promise<Tag> {
    return this.#call('PUT', '/v1/tags/{tag}', { path: { tag }, body: rules, query: options });
  }

  /** A page of a closed contest's results, best first. */
  results(tag: string, query?: ResultsQuery): Promise<Results> {
    return this.#call('GET', '/v1/tags/{tag}/results', { path: { tag }, query });
  }

  /** Who would drop out of a contest's results in a recount. */
  previewRecount(
    tag: string,
    query?: Query<'previewRecount'>,
  ): Promise<Reply<'get', '/v1/tags/{tag}/recount'>> {
    return this.#call('GET', '/v1/tags/{tag}/recount', { path: { tag }, query });
  }

  /** Stores the next version of a closed contest's results, and gives its first page. */
  recount(tag: string, query?: Query<'recount'>): Promise<Results> {
    return this.#call('POST', '/v1/tags/{tag}/recount', { path: { tag }, query });
  }

  /** A page of a chart's last edition, or of the one that `edition` or `at` names. */
  chart(name: string, query?: Query<'getChart'>): Promise<Edition> {
    return this.#call('GET', '/v1/charts/{name}', { path: { name }, query });
  }

  /** Makes a chart, or replaces its definition. */
  setChart(name: string, definition: BodyOf<'putChart'>, options?: Abortable): Promise<Chart> {
    return this.#call('PUT', '/v1/charts/{name}', { path: { name }, body: definition, query: options });
  }

  charts(query?: Query<'listCharts'>): Promise<Reply<'get', '/v1/charts'>> {
    return this.#call('GET', '/v1/charts', { query });
  }

  deleteChart(name: string, options?: Abortable): Promise<void> {
    return this.#call('DELETE', '/v1/charts/{name}', { path: { name }, query: options });
  }

  /** A page of a chart's editions, without their photos. */
  editions(name: string, query?: Query<'listEditions'>): Promise<Reply<'get', '/v1/charts/{name}/editions'>> {
    return this.#call('GET', '/v1/charts/{name}/editions', { path: { name }, query });
  }

  /** Makes an edition of a chart now, and gives its first page. */
  publishChart(name: string, query?: Query<'publishChart'>): Promise<Edition> {
    return this.#call('POST', '/v1/charts/{name}/editions', { path: { name }, query });
  }

  /** A page of the charts that a photo has been on. */
  photoCharts(id: string, query?: Query<'listPhotoCharts'>): Promise<Reply<'get', '/v1/photos/{id}/charts'>> {
    return this.#call('GET', '/v1/photos/{id}/charts', { path: { id }, query });
  }

  /** Puts a message of the app's in the feed. Give it a `key`, so that the request can be retried. */
  postMessage(message: BodyOf<'postMessage'>, options?: Abortable): Promise<Reply<'post', '/v1/feed'>> {
    return this.#call('POST', '/v1/feed', { body: message, query: options });
  }

  /** Makes a reader of the feed, if there is none. The feed keeps its records from then on. */
  addReader(name: string, { signal, ...body }: BodyOf<'putReader'> & Abortable = {}): Promise<Reader> {
    return this.#call('PUT', '/v1/feed/readers/{name}', { path: { name }, body, query: { signal } });
  }

  reader(name: string, options?: Abortable): Promise<Reader> {
    return this.#call('GET', '/v1/feed/readers/{name}', { path: { name }, query: options });
  }

  readers(query?: Query<'listReaders'>): Promise<Reply<'get', '/v1/feed/readers'>> {
    return this.#call('GET', '/v1/feed/readers', { query });
  }

  deleteReader(name: string, options?: Abortable): Promise<void> {
    return this.#call('DELETE', '/v1/feed/readers/{name}', { path: { name }, query: options });
  }

  /**
   * The feed's records, through a named reader that is made if need be, until `signal` aborts. A record is
   * acknowledged only after the loop's body has ended for it, so one that throws or breaks comes again.
   * It sits out outages, and throws `feed_gone` if records were lost.
   */
  follow(reader: string, options: FollowOptions = {}): AsyncGenerator<FeedRecord, void> {
    return follow(this, reader, options);
  }

  /** Adds a task. Give it a `key`, so that the request can be retried. */
  enqueue(queue: string, task: NewTask, options?: Abortable): Promise<Task> {
    return this.#call('POST', '/v1/queues/{queue}/tasks', { path: { queue }, body: task, query: options });
  }

  task(id: number, options?: Abortable): Promise<Task> {
    return this.#call('GET', '/v1/tasks/{id}', { path: { id }, query: options });
  }

  queues(query?: Query<'listQueues'>): Promise<Reply<'get', '/v1/queues'>> {
    return this.#call('GET', '/v1/queues', { query });
  }

  /** A page of a queue's tasks. */
  tasks(queue: string, query?: Query<'listTasks'>): Promise<Page<Task>> {
    return this.#call('GET', '/v1/queues/{queue}/tasks', { path: { queue }, query });
  }

  cancelTask(id: number, { signal, ...body }: BodyOf<'cancelTask'> & Abortable = {}): Promise<Task> {
    return this.#call('POST', '/v1/tasks/{id}/cancel', { path: { id }, body, query: { signal } });
  }

  /** Runs a task again that has failed or was cancelled. Give its `attempt`, so that the request can be retried. */
  retryTask(id: number, { signal, ...body }: BodyOf<'retryTask'> & Abortable = {}): Promise<Task> {
    return this.#call('POST', '/v1/tasks/{id}/retry', { path: { id }, body, query: { signal } });
  }

  /** The task, once it is done, has failed for good or was cancelled. It sits out outages. */
  waitForTask(id: number, options: WaitOptions = {}): Promise<Task> {
    return waitForTask(this, id, options);
  }

  /**
   * Claims a queue's tasks and runs `handler` on each, renewing their leases. It sits out outages. Once `signal`
   * aborts it claims no more, and resolves when the running tasks have ended.
   */
  work(queue: string, handler: TaskHandler, options: WorkOptions = {}): Promise<void> {
    return work({ post: this.#anyRoute('POST', true) }, queue, handler, options);
  }

  /** Every item of a list. Pages are fetched as the loop needs them, and `limit` is their size. */
  list<Path extends BriefPath>(path: Path, init: BriefInit<Path>): AsyncGenerator<BriefPhoto, void>;
  list<Path extends ListPath>(
    path: Path,
    ...init: Arguments<'get', Path>
  ): AsyncGenerator<ItemOf<Path>, void>;
  async *list(route: string, init?: unknown): AsyncGenerator<unknown, void> {
    const parts = partsOf(init as Init);
    let query: object = { limit: pageItems, ...parts.query };
    for (;;) {
      const { items, next } = await this.#call<Page<unknown>>('GET', route, { ...parts, query });
      yield* items;
      if (next === null) return;
      query = { ...query, cursor: next };
    }
  }

  /** Refuses new calls, and waits for those that have been made. */
  protected finishCalls(): Promise<void> {
    return this.#caller.close();
  }

  #anyRoute<Typed>(method: HttpMethod, mayBatch = false): Typed {
    return ((route: string, init?: Init) =>
      this.#call(method, route, { ...partsOf(init), mayBatch })) as Typed;
  }

  #call<Result>(method: HttpMethod, route: string, parts: Parts): Promise<Result> {
    try {
      const copied = parts.body === undefined ? parts : { ...parts, body: copyOf(parts.body) };
      return this.#caller.run(newCall(method, route, copied)) as Promise<Result>;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  #vote(method: HttpMethod, parts: Parts): Promise<VoteReply> {
    try {
      const call = newCall(method, '/v1/photos/{id}/votes/{voter}', parts);
      return this.#caller.runVote(call) as Promise<VoteReply>;
    } catch (error) {
      return Promise.reject(error);
    }
  }
}

function partsOf({ params, body, headers, signal }: Init = {}): Parts {
  return { path: params?.path, query: { ...params?.query, signal }, body, headers };
}
