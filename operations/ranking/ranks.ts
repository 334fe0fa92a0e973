import { Type } from '@sinclair/typebox';
import type { Cluster } from '../../cluster/open.ts';
import { idsOf, isKey } from '../../cluster/ranking/photo-names.ts';
import {
  histogramFor,
  knownStanding,
  knownStandings,
  standingFor,
  standingsOf,
} from '../../cluster/ranking/queries/standings.ts';
import { limits } from '../../core/limits.ts';
import { parsePhotoId } from '../../core/photo-id.ts';
import { noSuchPhoto } from '../../core/problem.ts';
import { parseRating } from '../../core/scale.ts';
import { batch, Defaulted, PhotoName, PhotoParams, Stars, Strict } from '../../core/schemas/common.ts';
import { Histogram, Standing } from '../../core/schemas/ranks.ts';
import { type Caller, seesHidden } from '../caller.ts';
import { operation } from '../operation.ts';
import { onBoard } from './parameters.ts';
import { freshQuery, type Given, joined, queryOf } from './query-of.ts';

export const rankOperations = {
  getRank: operation({
    route: 'GET /v1/photos/{id}/rank',
    role: 'read',
    summary: 'The standing of a photo',
    params: PhotoParams,
    query: Type.Object(onBoard),
    output: Standing,
    run(cluster, caller, { params: { id }, query }) {
      const known =
        !query.fresh && knownStanding(cluster.view, queryOf(cluster, caller, query), id, seesHidden(caller));
      if (known) return known;
      if (!isKey(id)) parsePhotoId(id);
      return fetchStandings(cluster, caller, query, [id]).then(
        ({ items }) => items[0] ?? Promise.reject(noSuchPhoto()),
      );
    },
  }),

  getRanks: operation({
    route: 'POST /v1/ranks',
    role: 'read',
    summary: 'The standings of many photos, in the order asked',
    query: Type.Object(onBoard),
    body: Strict({ ids: Type.Array(PhotoName, batch), query: Type.Optional(Strict(onBoard)) }),
    output: Type.Object({ items: Type.Array(Standing), missing: Type.Array(Type.String()) }),
    example: { body: { ids: ['8edd-1'] } },
    run(cluster, caller, { query: inUrl, body: { ids, query: inBody } }) {
      const query = joined(inUrl, inBody);
      const items =
        !query.fresh &&
        knownStandings(cluster.view, queryOf(cluster, caller, query), ids, seesHidden(caller));
      return items ? { items, missing: [] } : fetchStandings(cluster, caller, query, ids);
    },
  }),

  getRankOfRating: operation({
    route: 'GET /v1/rank',
    role: 'read',
    summary: 'The standing that one more photo with this rating would have',
    query: Type.Object({ rating: Stars, ...onBoard }),
    output: Standing,
    example: { parameters: { rating: 4.2 } },
    async run(cluster, caller, { query }) {
      const parsed = await freshQuery(cluster, caller, query);
      return standingFor(
        cluster.view,
        caller.keyHash,
        parsed,
        parseRating(query.rating, 'rating', cluster.topology.scale),
      );
    },
  }),

  getHistogram: operation({
    route: 'GET /v1/histogram',
    role: 'read',
    summary:
      'Counts by rating, in equal buckets. Each holds its "from" but not its "to"; the last holds both.',
    query: Type.Object({
      buckets: Defaulted(Type.Integer({ minimum: 1, maximum: limits.histogramBuckets }), 40),
      ...onBoard,
    }),
    output: Histogram,
    run: async (cluster, caller, { query }) =>
      histogramFor(cluster.view, caller.keyHash, await freshQuery(cluster, caller, query), query.buckets),
  }),
};

async function fetchStandings(
  cluster: Cluster,
  caller: Caller,
  query: Given,
  names: readonly string[],
): Promise<{ items: Standing[]; missing: string[] }> {
  const parsed = await freshQuery(cluster, caller, query);
  const ids = await idsOf(cluster.view, names, seesHidden(caller));
  const known = ids.filter((id) => id !== undefined);
  const found = (await standingsOf(cluster.view, caller.keyHash, parsed, known, seesHidden(caller))).values();
  const standings = ids.map((id) => (id === undefined ? undefined : found.next().value));
  return {
    items: standings.filter((standing) => standing !== undefined),
    missing: names.filter((_, index) => standings[index] === undefined),
  };
}
