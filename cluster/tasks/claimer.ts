import { LRUCache } from 'lru-cache';
import { Batcher } from '../../core/batcher.ts';
import { limits } from '../../core/limits.ts';
import type { Task } from '../../core/schemas/tasks.ts';
import type { Lane, QueueClaim, TaskStore } from '../../index-db/tasks.ts';

type Request = Omit<QueueClaim, 'headMs'>;

/** Where the next search starts in each lane of a queue; see claim_tasks. */
type Heads = Map<Lane | undefined, number>;

/** Merges concurrent claims: those on one queue and lane with one lease become one, and share its tasks in turn. */
export class Claimer {
  readonly #store: TaskStore;
  /** Expiry forces a whole search every second. */
  readonly #heads = new LRUCache<string, Heads>({ max: 1000, ttl: 1000, memoMethod: () => new Map() });
  readonly #batcher = new Batcher<Request, Task[]>(
    'The task queue',
    (requests) => this.#claimAll(requests),
    limits.batchItems,
    ({ limit }) => limit,
  );

  constructor(store: TaskStore) {
    this.#store = store;
  }

  claim(request: Request): Promise<Task[]> {
    return this.#batcher.add(request);
  }

  /** To be called when a task may have gone back to its old place, which is before the head. */
  forgetHead(queue: string): void {
    this.#heads.delete(queue);
  }

  async #claimAll(requests: Request[]): Promise<Task[][]> {
    const merged = new Map<string, Request>();
    for (const request of requests) {
      const limit = request.limit + (merged.get(groupOf(request))?.limit ?? 0);
      merged.set(groupOf(request), { ...request, limit });
    }
    // Taken before the call, so that heads which are forgotten meanwhile stay forgotten.
    const claims = [...merged.values()].map((claim) => ({ claim, heads: this.#heads.memo(claim.queue) }));
    const answers = await this.#store.claim(
      claims.map(({ claim, heads }) => ({ ...claim, headMs: heads.get(claim.lane) })),
    );

    const tasksByGroup = new Map<string, Task[]>();
    answers.forEach(({ claimed, headMs }, index) => {
      const { claim, heads } = claims[index] as (typeof claims)[number];
      tasksByGroup.set(groupOf(claim), claimed);
      heads.set(claim.lane, headMs);
    });
    return requests.map((request) => tasksByGroup.get(groupOf(request))?.splice(0, request.limit) ?? []);
  }
}

function groupOf({ queue, lane, leaseMs }: Request): string {
  return `${leaseMs} ${lane} ${queue}`;
}
