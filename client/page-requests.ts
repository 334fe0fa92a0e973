import type { Requests } from './batcher.ts';
import { limits } from './limits.ts';
import type { BriefPhoto, Page } from './types.ts';

/** How brief calls of `top` travel. Each is its query string, which is ASCII and needs no escape in JSON. */
export const pageRequests: Requests<string, Page<BriefPhoto>> = {
  alone: (query) => ({ method: 'GET', path: `/v1/top${query}` }),

  canJoin: (query) => query.length <= limits.queryLength,

  mostBytes: (query) => query.length + 3,

  // So many pages of 100 fit the proxy's limit on a batch's photos.
  mostItems: 50,

  together: (queries) => ({
    method: 'POST',
    path: '/v1/pages',
    body: JSON.stringify({ queries: queries.map((query) => query.slice(1)) }),
  }),

  // A batch waits for no board, so a page that failed in one may well succeed alone.
  outcomes: (reply) =>
    (reply as { items: (Page<BriefPhoto> | { error: unknown })[] }).items.map((page) =>
      'error' in page ? undefined : page,
    ),

  mayBeOneCallsFault: () => false,
};
