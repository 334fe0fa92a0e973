import { listPhotographers, standingsOfUsers } from '../../../cluster/ranking/photographers.ts';
import {
  listUsersSchema,
  type UserStanding,
  userRankSchema,
  userRanksSchema,
} from '../../../core/schemas/users.ts';
import { type Api, route } from '../../api.ts';
import type { ProxyDeps } from '../../deps.ts';
import { sendJsonWithOthers } from '../../send-json.ts';
import { acceptsColumns, sendColumns, toUserColumns } from '../columns.ts';
import { readyBoard } from './board-of.ts';

export function photographerRoutes(app: Api, deps: ProxyDeps): void {
  const { view } = deps;

  app.get('/users', route('read', listUsersSchema), async (request, reply) => {
    const page = await listPhotographers(view, await readyBoard(deps, request), request.query);
    return sendJsonWithOthers(reply, reply.serialize(page) as string);
  });

  app.get('/users/:user/rank', route('read', userRankSchema), async (request) => {
    const [standing] = await standingsOfUsers(view, await readyBoard(deps, request), [request.params.user]);
    return standing as UserStanding;
  });

  app.post('/ranks/users', route('read', userRanksSchema), async (request, reply) => {
    const items = await standingsOfUsers(
      view,
      await readyBoard(deps, request),
      request.body.users.map(String),
    );
    return acceptsColumns(request) ? sendColumns(reply, toUserColumns(items)) : { items };
  });
}
