import type { FastifyReply, FastifyRequest, onRequestHookHandler, RouteOptions } from 'fastify';
import { tolerableLagMs } from '../cluster/ranking/lag.ts';
import type { Role } from '../core/key.ts';
import { Problem } from '../core/problem.ts';
import type { ProxyDeps } from './deps.ts';
import { assertRole, Keys, type KnownKey } from './keys.ts';
import type { RouteCounts } from './metrics.ts';
import { queryNamesCheck } from './query-names.ts';
import { givenRequestId } from './request-log.ts';

/**
 * Makes the hook that every request to a route passes: it counts it, checks the key and the query's names, and says when this proxy is
 * behind. It is made for each route, and makes no promise for a known key, because a rank costs less than one would.
 */
export function gate(
  { topology, view }: ProxyDeps,
  closing: { readonly hasBegun: boolean },
): (route: RouteOptions, counts: RouteCounts) => onRequestHookHandler {
  const keys = new Keys(topology);

  return (route, counts) => {
    const needed = route.config?.role ?? 'admin';
    const checkQueryNames = queryNamesCheck(route);

    function admit(request: FastifyRequest, reply: FastifyReply, key: KnownKey, least: Role): void {
      request.role = key.role;
      request.keyHash = key.hash;
      assertRole(request, least);
      checkQueryNames(request);
      const lagMs = view.lag.ms;
      if (lagMs > tolerableLagMs) reply.header('Rankshard-Lag-Ms', Math.round(lagMs));
    }

    return (request, reply, done) => {
      counts.requests++;
      const requestId = givenRequestId(request);
      if (requestId) reply.header('X-Request-Id', requestId);
      if (closing.hasBegun)
        throw new Problem('unavailable', 'This proxy is stopping. Send the request again.');
      if (needed === 'anyone') {
        checkQueryNames(request);
        return done();
      }

      const header = request.headers.authorization;
      const key = keys.find(header);
      if (key) {
        admit(request, reply, key, needed);
        done();
      } else {
        keys
          .findNew(header)
          .then((found) => admit(request, reply, found, needed))
          .then(() => done(), done);
      }
    };
  };
}
