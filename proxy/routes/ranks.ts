import type { FastifyRequest } from 'fastify';
import type { Cluster } from '../../cluster/cluster.ts';
import { type PhotoId, parsePhotoId, tryParsePhotoId } from '../../core/photo-id.ts';
import { noSuchPhoto } from '../../core/problem.ts';
import { parseRating } from '../../core/rating.ts';
import { standingJson, standingsJson } from '../../core/reply-json.ts';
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

  // Not async: the usual answer is in memory, and a promise would cost more than it does.
  app.get('/photos/:id/rank', route('read', photoRankSchema, standingJson), (request) => {
    const { params, query } = request;
    const id = parsePhotoId(params.id);
    const standing = query.fresh ? undefined : boardOf(cluster, query).standingInMemory(id, params.id);
    return standing ?? fetchStanding(request, query, id);
  });

  app.post('/ranks', route('read', ranksSchema, standingsJson), async (request) => {
    const board = await readyBoard(cluster, request.query);
    const texts = request.body.ids;
    const ids = texts.map(tryParsePhotoId);
    const known = ids.map((id, index) => id && board.standingInMemory(id, texts[index] as string));
    if (!known.includes(undefined)) return { items: known as Standing[], missing: [] };

    // All of them again, so that they come from one moment.
    const standings = await board.standingsOf(
      ids.filter((id) => id !== undefined),
      seesHidden(request),
    );
    const items = standings.filter((standing) => standing !== undefined);
    const found = new Set(items.map(({ id }) => id));
    return { items, missing: texts.filter((text) => !found.has(text)) };
  });

  app.get('/rank', route('read', ratingRankSchema), async ({ query }) =>
    (await readyBoard(cluster, query)).standingFor(parseRating(query.rating, 'rating')),
  );

  app.get('/histogram', route('read', histogramSchema), async ({ query }) =>
    (await readyBoard(cluster, query)).histogram(query.buckets),
  );
}
