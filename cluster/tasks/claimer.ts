import { LRUCache } from 'lru-cache';
import type { Task } from '../../core/schemas/tasks.ts';
import type { TaskStore } from '../../index-db/tasks.ts';
import { requestBatcher } from './request-batcher.ts';

interface Request {
  readonly queue: string;
  readonly limit: number;
  readonly leaseMs: number;
}

/** Merges concurrent claims: those on one queue with one lease become one, and share its tasks in turn. */
export class Claimer {
  readonly #store: TaskStore;
  /** Where each busy queue's next search starts; see claim_tasks. Expiry forces a whole search every second. */
  readonly #heads = new LRUCache<string, number>({ max: 1000, ttl: 1000, noUpdateTTL: true });
  readonly #batcher = requestBatcher<Request, Task[]>(
    ({ limit }) => limit,
    (requests) => this.#claimAll(requests),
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
    const claims = [...merged.values()].map((claim) => ({ ...claim, headMs: this.#heads.get(claim.queue) }));
    const answers = await this.#store.claim(claims);

    const tasksByGroup = new Map<string, Task[]>();
    answers.forEach(({ claimed, headMs }, index) => {
      const claim = claims[index] as (typeof claims)[number];
      tasksByGroup.set(groupOf(claim), claimed);
      const forgottenMeanwhile = claim.headMs !== undefined && !this.#heads.has(claim.queue);
      if (!forgottenMeanwhile) this.#heads.set(claim.queue, headMs);
    });
    return requests.map((request) => tasksByGroup.get(groupOf(request))?.splice(0, request.limit) ?? []);
  }
}

function groupOf({ queue, leaseMs }: Request): string {
  return `${leaseMs} ${queue}`;
}
