import { unescape as decode, parse } from 'node:querystring';
import { type Static, Type } from '@sinclair/typebox';
import type { Cluster } from '../../cluster/open.ts';
import { listBriefly, listInFull } from '../../cluster/ranking/documents/lists.ts';
import { idOf } from '../../cluster/ranking/photo-names.ts';
import { nextPhotos } from '../../cluster/ranking/queries/next-photos.ts';
import { type Selection, selectPage, selectWindow } from '../../cluster/ranking/queries/selections.ts';
import { checker } from '../../core/check.ts';
import type { Page } from '../../core/cursor.ts';
import { eachAtOnce } from '../../core/each-at-once.ts';
import { appOrModerator } from '../../core/key.ts';
import { limits } from '../../core/limits.ts';
import { ShownPhoto } from '../../core/photo.ts';
import { Problem } from '../../core/problem.ts';
import { assertByRating, type Query } from '../../core/query.ts';
import { parseRating, type Scale } from '../../core/scale.ts';
import {
  asVoter,
  batch,
  Defaulted,
  Name,
  PageOf,
  PhotoParams,
  paging,
  ResultsOf,
  Stars,
  Strict,
} from '../../core/schemas/common.ts';
import { PhotoPage } from '../../core/schemas/photos.ts';
import { BriefPhoto } from '../../core/schemas/ranks.ts';
import type { Revealing } from '../blindness.ts';
import { type Caller, seesHidden } from '../caller.ts';
import { queryCheck } from '../input.ts';
import { operation } from '../operation.ts';
import { orError } from '../results.ts';
import { withScores } from '../shown-photos.ts';
import { chosenPhotos, minVotes, offset, onBoard, order } from './parameters.ts';
import { freshQuery, isBlindQuery, queryOf } from './query-of.ts';

const detail = {
  brief: Type.Optional(
    Type.Boolean({ description: 'Give only each id, rating, votes and rank, which needs no shard' }),
  ),
  voter: Type.Optional({ ...Name, description: asVoter.voter.description }),
};
const ListPage = Type.Union([PhotoPage, PageOf(BriefPhoto)]);
const TopQuery = Type.Object({
  ...paging,
  offset,
  order,
  ...onBoard,
  minRating: Type.Optional(Stars),
  maxRating: Type.Optional(Stars),
  ...detail,
});
const AroundQuery = Type.Object({ limit: paging.limit, order, ...onBoard, ...detail });
const LatestQuery = Type.Object({ ...paging, offset, order, minVotes, ...chosenPhotos, ...detail });
const checkTopQuery = queryCheck(TopQuery, true);
const checkAroundQuery = queryCheck(AroundQuery, true);
const checkLatestQuery = queryCheck(LatestQuery, true);
const checkPhoto = checker(PhotoParams);
/** What may come before a query in a batch. */
const listPath = /^\/v1\/(?:top|(latest)|photos\/([^/?]+)\/around)(?:\?|$)/;
/** About what a name takes of a URL. */
const nameChars = 15;

export const listOperations = {
  listTop: operation({
    route: 'GET /v1/top',
    role: 'read',
    summary: 'The photos of a board, best first; inside a tie, oldest first',
    query: TopQuery,
    output: ListPage,
    async run(cluster, caller, { query: given }) {
      const query = await freshQuery(cluster, caller, given);
      return list(cluster, caller, query, topPageOf(query, given, cluster.topology.scale), given);
    },
  }),

  listPages: operation({
    route: 'POST /v1/pages',
    role: 'read',
    summary: 'Many pages and windows. Each succeeds or fails alone.',
    body: Strict({
      queries: Type.Array(
        Type.String({
          description:
            'A query of /top, as in tag=sea&limit=5, or a path with its query: /v1/latest?user=ann, /v1/photos/ID/around',
        }),
        batch,
      ),
      brief: Defaulted(Type.Boolean({ description: 'Whether all the pages are brief' }), true),
      limit: Defaulted(
        Type.Integer({
          minimum: 1,
          maximum: limits.batchPageItems,
          description: `The most that the pages' limits add up to. With details, it is ${limits.pageItems} at most`,
        }),
        limits.batchPageItems,
      ),
    }),
    output: ResultsOf(ListPage),
    example: { body: { queries: ['limit=3', 'tag=sunset&sort=hot'] } },
    async run(cluster, caller, { body: { queries, brief, limit } }) {
      const most = brief ? limit : Math.min(limit, limits.pageItems);
      const lists = await eachAtOnce(queries, (url) =>
        cluster.view.readInTurn(caller.keyHash, url.length / nameChars, () =>
          readListUrl(cluster, caller, url, brief),
        ),
      );
      let asked = 0;
      const pages = await eachAtOnce(lists, (read) => {
        if (read instanceof Problem) throw read;
        const { given, query, photo } = read;
        asked += given.limit;
        if (asked > most)
          throw new Problem('invalid', `The limits of a batch's pages add up to more than ${most}.`);
        if (photo) return listWindow(cluster, caller, query, checkPhoto({ id: decode(photo) }).id, given);
        return list(cluster, caller, query, topPageOf(query, given, cluster.topology.scale), given);
      });
      return { items: pages.map((page) => orError(caller, page)) };
    },
  }),

  listLatest: operation({
    route: 'GET /v1/latest',
    role: 'read',
    summary: 'Photos, newest first',
    query: LatestQuery,
    output: ListPage,
    async run(cluster, caller, { query: given }) {
      const query = await freshQuery(cluster, caller, given, 'latest');
      return list(cluster, caller, query, selectPage(query, given), given);
    },
  }),

  listAround: operation({
    route: 'GET /v1/photos/{id}/around',
    role: 'read',
    summary: 'A window of the ranking with this photo in the middle. It is empty for a photo with no rank.',
    params: PhotoParams,
    query: AroundQuery,
    output: ListPage,
    run: async (cluster, caller, { params, query }) =>
      listWindow(cluster, caller, await freshQuery(cluster, caller, query), params.id, query),
  }),

  listNext: operation({
    route: 'GET /v1/next',
    role: appOrModerator,
    summary: 'Photos for a voter to rate, fewest votes first: not their own, and with no vote of theirs',
    query: Type.Object({ voter: Name, ...paging, ...chosenPhotos }),
    output: PhotoPage,
    example: { parameters: { voter: 'bob' } },
    async run(cluster, caller, { query: given }) {
      const query = await freshQuery(cluster, caller, given, 'fewestVotes');
      const page = await nextPhotos(cluster.view, caller.keyHash, query, String(given.voter), given);
      return shown(cluster, caller, query, page, given);
    },
  }),
};

interface Showing extends Revealing {
  readonly brief?: boolean;
  readonly voter?: string | number;
}

/** Reads one list of a batch. A window's URL has a photo. */
function readListUrl(
  cluster: Cluster,
  caller: Caller,
  url: string,
  brief: boolean,
): { given: Static<typeof TopQuery>; query: Query; photo: string | undefined } {
  const [path = '', latest, photo] = listPath.exec(url) ?? [];
  const check = latest ? checkLatestQuery : photo ? checkAroundQuery : checkTopQuery;
  const given: Static<typeof TopQuery> = check(parse(url.slice(path.length), '&', '=', { maxKeys: 0 }));
  given.brief ??= brief;
  if (given.fresh || given.voter !== undefined || given.brief !== brief)
    throw new Problem(
      'invalid',
      "A batch's pages have no fresh and no voter, and only its body says whether they are brief. Ask for this one alone.",
    );
  return { given, query: queryOf(cluster, caller, given, latest ? 'latest' : undefined), photo };
}

async function list(
  cluster: Cluster,
  caller: Caller,
  query: Query,
  select: Selection,
  given: Showing,
): Promise<Page<ShownPhoto> | Page<BriefPhoto>> {
  if (given.brief) return briefList(cluster, caller, query, select, given);
  return shown(cluster, caller, query, await listInFull(cluster.view, caller.keyHash, query, select), given);
}

async function listWindow(
  cluster: Cluster,
  caller: Caller,
  query: Query,
  photo: string,
  given: Static<typeof AroundQuery>,
): Promise<Page<ShownPhoto> | Page<BriefPhoto>> {
  const { view } = cluster;
  const id = await idOf(view, photo, seesHidden(caller));
  if (!view.knows(id)) await view.lookUp([id]);
  return list(cluster, caller, query, selectWindow(id, given, seesHidden(caller)), given);
}

async function briefList(
  cluster: Cluster,
  caller: Caller,
  query: Query,
  select: Selection,
  given: Showing,
): Promise<Page<BriefPhoto>> {
  if (given.voter !== undefined)
    throw new Problem('invalid', "A brief list has no voter's scores. Leave out brief or voter.");
  const { items, next } = await listBriefly(cluster.view, caller.keyHash, query, select);
  if (!isBlindQuery(cluster, caller, query, given)) return { items, next };
  return { items: items.map(({ id }) => ({ id, rating: null, votes: 0, rank: null })), next };
}

async function shown(
  cluster: Cluster,
  caller: Caller,
  query: Query,
  { items, next }: Page<ShownPhoto>,
  given: Showing,
): Promise<Page<ShownPhoto>> {
  const photos = isBlindQuery(cluster, caller, query, given)
    ? items.map(({ photo }) => ShownPhoto.unrated(photo))
    : items;
  return { items: await withScores(cluster, caller, photos, given.voter?.toString()), next };
}

function topPageOf(query: Query, given: Static<typeof TopQuery>, scale: Scale): Selection {
  const { limit, cursor, offset, order, minRating, maxRating } = given;
  const lowest = minRating === undefined ? undefined : parseRating(minRating, 'minRating', scale);
  const highest = maxRating === undefined ? undefined : parseRating(maxRating, 'maxRating', scale);
  if ((lowest ?? -Infinity) > (highest ?? Infinity))
    throw new Problem('invalid', 'minRating is above maxRating.');
  if ((lowest ?? highest) !== undefined) assertByRating(query, 'A minRating or maxRating');
  return selectPage(query, { limit, cursor, offset, order, lowest, highest });
}
