import type { TObject } from '@sinclair/typebox';
import type { FastifyRequest, RouteOptions } from 'fastify';
import { Problem } from '../core/problem.ts';

/** Makes the check that refuses a query parameter which a route does not have, or one that is repeated. A typo must not change an answer. */
export function queryNamesCheck({
  method,
  schema,
}: Pick<RouteOptions, 'method' | 'schema'>): (request: Pick<FastifyRequest, 'query'>) => void {
  const names = new Set(Object.keys((schema?.querystring as TObject | undefined)?.properties ?? {}));
  // A read that does not list it asks the databases themselves, and so is always fresh.
  if (method === 'GET' || method === 'HEAD') names.add('fresh');
  const remedy = names.size === 0 ? 'It takes none.' : `It takes ${[...names].join(', ')}.`;

  return ({ query }) => {
    for (const name in query as object) {
      if (names.has(name) && !Array.isArray((query as Record<string, unknown>)[name])) continue;
      const shown = JSON.stringify(name.slice(0, 100));
      if (names.has(name))
        throw new Problem('invalid', `The query parameter ${shown} is given more than once.`);
      throw new Problem('invalid', `This route has no query parameter ${shown}. ${remedy}`);
    }
  };
}
