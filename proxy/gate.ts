import type { FastifyReply, FastifyRequest, onRequestHookHandler } from 'fastify';
import type { Cluster } from '../cluster/cluster.ts';
import { tolerableLagMs } from '../cluster/view/view.ts';
import type { Role } from '../core/key.ts';
import { assertRole, Keys } from './keys.ts';

/**
 * Makes the hook that every request to a route passes: it checks the key, and says when this proxy is behind.
 * It is made for each route, and makes no promise for a known key, because a rank costs less than one would.
 */
export function gate({ topology, view }: Cluster): (needed: Role) => onRequestHookHandler {
  const keys = new Keys(topology);
  return (needed) => {
    function admit(request: FastifyRequest, reply: FastifyReply, role: Role): void {
      request.role = role;
      assertRole(request, needed);
      const lagMs = view.lag.ms;
      if (lagMs > tolerableLagMs) reply.header('Rankshard-Lag-Ms', Math.round(lagMs));
    }

    return (request, reply, done) => {
      const header = request.headers.authorization;
      const role = keys.roleOf(header);
      if (role) {
        admit(request, reply, role);
        done();
      } else {
        keys
          .roleOfStranger(header)
          .then((found) => admit(request, reply, found))
          .then(() => done(), done);
      }
    };
  };
}
