import type { FastifyRequest } from 'fastify';
import type { Cluster } from '../../cluster/cluster.ts';
import { type PhotoId, parsePhotoId, tryParsePhotoId } from '../../core/photo-id.ts';
import { noSuchPhoto } from '../../core/problem.ts';
import { parseRating } from '../../core/rating.ts';
import {
  histogramSchema,
  photoRankSchema,
  ranksSchema,
  ratingRankSchema,
  type Standing,
} from '../../core/schemas/ranks.ts';
import { type Api, route } from '../api.ts';
import { type BoardQuery, boardOf, readyBoard } from '../board-of.ts';
import { seesHidden } from '../keys.ts';

export function rankRoutes(app: Api, cluster: Cluster): void {
  async function fetchStanding(request: FastifyRequest, query: BoardQuery, id: PhotoId): Promise<Standing> {
    const [standing] = await (await readyBoard(cluster, query)).standingsOf([id], seesHidden(request));
    if (!standing) throw noSuchPhoto();
    return standing;
  }

  app.get('/photos/:id/rank', route('read', photoRankSchema), (request) => {
    const { params, query } = request;
    const id = parsePhotoId(params.id);
    const standing = query.fresh ? undefined : boardOf(cluster, query).standingInMemory(id, params.id);
    return standing ?? fetchStanding(request, query, id);
  });

  app.post('/ranks', route('read', ranksSchema), async (request) => {
    const board = await readyBoard(cluster, request.query);
    const texts = request.body.ids;
    const ids = texts.map(tryParsePhotoId);
    const items = ids.map((id, index) =>
      id === undefined ? undefined : board.standingInMemory(id, texts[index] as string),
    );
    if (!items.includes(undefined)) return { items: items as Standing[], missing: [] };

    // All of them again, so that they come from one moment.
    const standings = await board.standingsOf(
      ids.filter((id) => id !== undefined),
      seesHidden(request),
    );
    const found = standings.filter((standing) => standing !== undefined);
    const foundIds = new Set(found.map(({ id }) => id));
    return { items: found, missing: texts.filter((text) => !foundIds.has(text)) };
  });

  app.get('/rank', route('read', ratingRankSchema), async ({ query }) =>
    (await readyBoard(cluster, query)).standingFor(parseRating(query.rating, 'rating')),
  );

  app.get('/histogram', route('read', histogramSchema), async ({ query }) =>
    (await readyBoard(cluster, query)).histogram(query.buckets),
  );
}
