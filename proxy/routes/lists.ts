import type { Cluster } from '../../cluster/cluster.ts';
import { parsePhotoId } from '../../core/photo-id.ts';
import { Problem } from '../../core/problem.ts';
import { parseRating } from '../../core/rating.ts';
import { aroundSchema, latestSchema, topSchema } from '../../core/schemas/ranks.ts';
import { type Api, route } from '../api.ts';
import { readyBoard } from '../board-of.ts';
import { seesHidden } from '../keys.ts';
import { sendPhotoPage } from '../photo-replies.ts';

export function listRoutes(app: Api, cluster: Cluster): void {
  app.get('/top', route('read', topSchema), async ({ query }, reply) => {
    const { limit, cursor, offset } = query;
    const lowest = parseRating(query.minRating ?? 1, 'minRating');
    const highest = parseRating(query.maxRating ?? 5, 'maxRating');
    if (lowest > highest) throw new Problem('invalid', 'minRating is above maxRating.');
    const board = await readyBoard(cluster, query);
    return sendPhotoPage(
      cluster,
      board,
      reply,
      await board.page('top', { limit, cursor, offset, lowest, highest }),
    );
  });

  app.get('/latest', route('read', latestSchema), async ({ query }, reply) => {
    const { limit, cursor, offset } = query;
    const board = await readyBoard(cluster, query);
    return sendPhotoPage(cluster, board, reply, await board.page('latest', { limit, cursor, offset }));
  });

  app.get('/photos/:id/around', route('read', aroundSchema), async (request, reply) => {
    const id = parsePhotoId(request.params.id);
    const board = await readyBoard(cluster, request.query);
    const items = await board.around(id, request.query.limit, seesHidden(request));
    return sendPhotoPage(cluster, board, reply, { items, next: null });
  });
}
