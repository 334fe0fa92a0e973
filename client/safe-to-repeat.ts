import type { Method, PathOf } from './types.ts';

type Rule = (body: unknown) => boolean;

const always: Rule = () => true;

function everyItemHas(field: string): Rule {
  return (body) => [body].flat().every((item) => (item as Record<string, unknown> | null)?.[field] != null);
}

/** A claim is not here: sent again, it leases other tasks, while those of the lost reply use up an attempt. */
const safePosts: Partial<Record<PathOf<'post'>, Rule>> = {
  '/v1/photos': everyItemHas('key'),
  '/v1/feed': everyItemHas('key'),
  '/v1/queues/{queue}/tasks': everyItemHas('key'),
  '/v1/pages': always,
  '/v1/ranks': always,
  '/v1/ranks/users': always,
  '/v1/votes': always,
  '/v1/feed/readers/{name}/ack': always,
  '/v1/tasks/complete': always,
  '/v1/tasks/{id}/complete': always,
  '/v1/tasks/{id}/fail': always,
  '/v1/tasks/{id}/extend': always,
  '/v1/tasks/{id}/cancel': always,
  // Without the attempt, it could revive a task that has run and failed again meanwhile.
  '/v1/tasks/{id}/retry': everyItemHas('attempt'),
};

/** Whether a request that may already have taken effect can be sent again. */
export function isSafeToRepeat(method: Method, path: string, body: unknown): boolean {
  return method !== 'post' || (safePosts[path as PathOf<'post'>]?.(body) ?? false);
}
