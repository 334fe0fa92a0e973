import type { Requests } from './batcher.ts';
import { type Failure, isFailure } from './item-outcomes.ts';
import { limits } from './limits.ts';
import type { BriefPhoto, Page, TopQuery } from './types.ts';

/** A larger page gains little from a batch. */
const maxLimit = 100;

/** Whether a call of `top` may go in a batch. */
export function isBatchable(query: TopQuery | undefined): boolean {
  return query?.brief === true && !query.fresh && (query.limit ?? 0) <= maxLimit;
}

/** How brief calls of `top` travel. Each is its query string, which is ASCII and needs no escape in JSON. */
export const pageRequests: Requests<string, Page<BriefPhoto>> = {
  alone: (query) => ({ method: 'GET', path: `/v1/top${query}` }),

  canJoin: (query) => query.length <= limits.queryLength,

  mostBytes: (query) => query.length + 3,

  mostItems: limits.batchPageItems / maxLimit,

  together: (queries) => ({
    method: 'POST',
    path: '/v1/pages',
    body: JSON.stringify({ queries: queries.map((query) => query.slice(1)) }),
  }),

  // A batch waits for no board, so a page that failed in one may well succeed alone.
  outcomes: (reply) =>
    (reply as { items: (Page<BriefPhoto> | Failure)[] }).items.map((page) =>
      isFailure(page) ? undefined : page,
    ),

  mayBeOneCallsFault: () => false,
};
