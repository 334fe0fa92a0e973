import type { FastifyRequest } from 'fastify';
import { idsOf, isKey } from '../../../cluster/ranking/photo-names.ts';
import {
  histogramFor,
  knownStandings,
  rankingFor,
  standingFor,
  standingsOf,
} from '../../../cluster/ranking/standings.ts';
import type { BoardQuery } from '../../../core/board-spec.ts';
import { parsePhotoId } from '../../../core/photo-id.ts';
import { noSuchPhoto } from '../../../core/problem.ts';
import { parseRating } from '../../../core/scale.ts';
import {
  histogramSchema,
  photoRankSchema,
  ranksSchema,
  ratingRankSchema,
  type Standing,
} from '../../../core/schemas/ranks.ts';
import { type Api, route } from '../../api.ts';
import type { ProxyDeps } from '../../deps.ts';
import { seesHidden } from '../../keys.ts';
import { acceptsColumns, sendColumns, toPhotoColumns } from '../columns.ts';
import { boardOf, readyBoard } from './board-of.ts';

type RankQuery = BoardQuery & { readonly fresh?: boolean };
type Standings = { items: Standing[]; missing: string[] };

export function rankRoutes(app: Api, deps: ProxyDeps): void {
  const { view, topology } = deps;

  /** The standings of photos that are all in memory, which is usual. It makes no promise, as one costs more than a rank. */
  function standingsInMemory(request: FastifyRequest, texts: readonly string[]): Standing[] | undefined {
    const query = request.query as RankQuery;
    const spec = boardOf(deps, request);
    const ranking = query.fresh ? undefined : rankingFor(view, spec);
    if (!ranking) return undefined;
    return knownStandings(view, spec, ranking, texts, seesHidden(request));
  }

  async function fetchStandings(request: FastifyRequest, names: readonly string[]): Promise<Standings> {
    const spec = await readyBoard(deps, request);
    const withHidden = seesHidden(request);
    const ids = await idsOf(view, names, withHidden);
    const found = (
      await standingsOf(
        view,
        spec,
        ids.filter((id) => id !== undefined),
        withHidden,
      )
    ).values();
    const standings = ids.map((id) => (id === undefined ? undefined : found.next().value));
    return {
      items: standings.filter((standing) => standing !== undefined),
      missing: names.filter((_, index) => standings[index] === undefined),
    };
  }

  app.get('/photos/:id/rank', route('read', photoRankSchema), (request) => {
    const { id } = request.params;
    const known = standingsInMemory(request, [id])?.[0];
    if (known) return known;
    if (!isKey(id)) parsePhotoId(id);
    return fetchStandings(request, [id]).then(({ items }) => items[0] ?? Promise.reject(noSuchPhoto()));
  });

  app.post('/ranks', route('read', ranksSchema), (request, reply) => {
    const { ids } = request.body;
    const items = standingsInMemory(request, ids);
    if (!items) return fetchStandings(request, ids);
    if (!acceptsColumns(request)) return { items, missing: [] };
    return void sendColumns(reply, toPhotoColumns(items, ids));
  });

  app.get('/rank', route('read', ratingRankSchema), async (request) =>
    standingFor(
      view,
      await readyBoard(deps, request),
      parseRating(request.query.rating, 'rating', topology.scale),
    ),
  );

  app.get('/histogram', route('read', histogramSchema), async (request) =>
    histogramFor(view, await readyBoard(deps, request), request.query.buckets),
  );
}
