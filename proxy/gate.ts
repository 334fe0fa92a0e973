import type { FastifyReply, FastifyRequest, onRequestHookHandler } from 'fastify';
import type { Cluster } from '../cluster/cluster.ts';
import { tolerableLagMs } from '../cluster/view/view.ts';
import type { Role } from '../core/key.ts';
import { Problem } from '../core/problem.ts';
import type { BoardQuery } from './board-of.ts';
import { assertRole, Keys } from './keys.ts';
import type { RouteCounts } from './metrics.ts';
import { givenRequestId } from './request-log.ts';

/**
 * Makes the hook that every request to a route passes: it counts it, checks the key, and says when this proxy is
 * behind. It is made for each route, and makes no promise for a known key, because a rank costs less than one would.
 */
export function gate(
  { topology, view }: Cluster,
  closing: { readonly hasBegun: boolean },
): (needed: Role | 'anyone', counts: RouteCounts) => onRequestHookHandler {
  const keys = new Keys(topology);

  function admit(request: FastifyRequest, reply: FastifyReply, role: Role, needed: Role): void {
    request.role = role;
    assertRole(request, needed);
    const lagMs = (request.query as BoardQuery).tag === undefined ? view.lag.ms : view.lag.boardsMs;
    if (lagMs > tolerableLagMs) reply.header('Rankshard-Lag-Ms', Math.round(lagMs));
  }

  return (needed, counts) => (request, reply, done) => {
    counts.requests++;
    const requestId = givenRequestId(request);
    if (requestId) reply.header('X-Request-Id', requestId);
    if (closing.hasBegun) throw new Problem('unavailable', 'This proxy is stopping. Send the request again.');
    if (needed === 'anyone') return done();

    const header = request.headers.authorization;
    const role = keys.roleOf(header);
    if (role) {
      admit(request, reply, role, needed);
      done();
    } else {
      keys
        .roleOfStranger(header)
        .then((found) => admit(request, reply, found, needed))
        .then(() => done(), done);
    }
  };
}
