import type { Cluster } from '../../cluster/cluster.ts';
import { photosOfUser, userTotals } from '../../cluster/users.ts';
import { votesBy } from '../../cluster/votes.ts';
import { getUserSchema, listUserPhotosSchema, listUserVotesSchema } from '../../core/schemas/users.ts';
import { type Api, route } from '../api.ts';
import { readyBoard } from '../board-of.ts';
import { seesHidden } from '../keys.ts';
import { sendPhotoPage } from '../photo-replies.ts';

export function userRoutes(app: Api, cluster: Cluster): void {
  app.get('/users/:user', route('read', getUserSchema), async (request) => {
    await readyBoard(cluster, { fresh: request.query.fresh });
    return userTotals(cluster, request.params.user, seesHidden(request));
  });

  app.get('/users/:user/photos', route('read', listUserPhotosSchema), async (request, reply) => {
    const { params, query } = request;
    const board = await readyBoard(cluster, { fresh: query.fresh });
    const list = query.sort === 'rating' ? 'top' : 'latest';
    return sendPhotoPage(
      cluster,
      board,
      reply,
      await photosOfUser(cluster, params.user, list, seesHidden(request), query),
    );
  });

  app.get('/users/:user/votes', route('app', listUserVotesSchema), ({ params, query }) =>
    votesBy(cluster, params.user, query),
  );
}
