import { type FollowOptions, follow } from './follow.ts';
import { type ClientOptions, type Init, Transport } from './transport.ts';
import type {
  Arguments,
  Call,
  FeedRecord,
  ItemOf,
  ListPath,
  Method,
  NewPhoto,
  NewTask,
  Page,
  Photo,
  Standing,
  Task,
  VoteReply,
} from './types.ts';
import { type TaskHandler, type WorkOptions, work } from './work.ts';

const pageItems = 100;

/** A typed client of one cluster. `get`, `post`, `put`, `patch` and `delete` reach every JSON route. */
export class Rankshard {
  readonly #transport: Transport;

  readonly get: Call<'get'> = this.#call('get');
  readonly post: Call<'post'> = this.#call('post');
  readonly put: Call<'put'> = this.#call('put');
  readonly patch: Call<'patch'> = this.#call('patch');
  readonly delete: Call<'delete'> = this.#call('delete');

  constructor(options: ClientOptions) {
    this.#transport = new Transport(options);
  }

  /** Creates a photo. Give it a `key`, so that the request can be retried. */
  addPhoto(photo: NewPhoto): Promise<Photo> {
    return this.post('/v1/photos', { body: photo }) as Promise<Photo>;
  }

  /** Casts or changes a vote. */
  vote(id: string, voter: string, score: number): Promise<VoteReply> {
    return this.put('/v1/photos/{id}/votes/{voter}', { params: { path: { id, voter } }, body: { score } });
  }

  /** The standing of a photo, among all or within a tag. */
  rank(id: string, query?: { tag?: string; fresh?: boolean }): Promise<Standing> {
    return this.get('/v1/photos/{id}/rank', { params: { path: { id }, query } });
  }

  /** Adds a task. Give it a `key`, so that the request can be retried. */
  enqueue(queue: string, task: NewTask): Promise<Task> {
    return this.post('/v1/queues/{queue}/tasks', {
      params: { path: { queue } },
      body: task,
    }) as Promise<Task>;
  }

  /** Every item of a list. Pages are fetched as the loop needs them, and `limit` is their size. */
  async *list<Path extends ListPath>(
    path: Path,
    ...[given]: Arguments<'get', Path>
  ): AsyncGenerator<ItemOf<Path>, void> {
    const init = (given ?? {}) as Init;
    let query: Record<string, unknown> = { limit: pageItems, ...init.params?.query };
    for (;;) {
      const reply = await this.#transport.request('get', path, {
        ...init,
        params: { ...init.params, query },
      });
      const { items, next } = reply as Page<ItemOf<Path>>;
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
    return work(this, queue, handler, options);
  }

  #call<M extends Method>(method: M): Call<M> {
    return ((path: string, init?: Init) => this.#transport.request(method, path, init)) as Call<M>;
  }
}
