import { parse } from 'fast-querystring';
import { LRUCache } from 'lru-cache';
import { buildBoards, listBrieflyAtOnce } from '../../../cluster/ranking/lists.ts';
import type { Asker, BoardSpec } from '../../../core/board-spec.ts';
import { checker } from '../../../core/check.ts';
import type { Page } from '../../../core/cursor.ts';
import { limits } from '../../../core/limits.ts';
import { orProblem, Problem } from '../../../core/problem.ts';
import { type BriefPhoto, pagesSchema, topSchema } from '../../../core/schemas/ranks.ts';
import { type Api, route } from '../../api.ts';
import type { ProxyDeps } from '../../deps.ts';
import { orError } from '../../problems.ts';
import { queryNamesCheck } from '../../query-names.ts';
import { sendJson } from '../../send-json.ts';
import { boardOf } from './board-of.ts';
import { type TopQuery, topPageOf } from './top-page.ts';

const rememberedBytes = 2 * 1024 * 1024;
/** Nobody waits for the builds that a batch starts, so nothing else would limit them. This is for each key. */
const maxBuilds = 32;
const checkNames = queryNamesCheck({ method: 'GET', schema: topSchema });
const checkQuery = checker(topSchema.querystring, { fromText: true });

/** The batch of brief pages. It never waits, so that one new board holds up no page of another. */
export function pageRoutes(app: Api, deps: ProxyDeps): void {
  const { view, topology } = deps;
  /** The same pages are asked for again and again, and a long query takes as long to read as to answer. */
  const queries = new LRUCache<string, TopQuery>({
    maxSize: rememberedBytes,
    sizeCalculation: (_query, text) => 300 + 4 * text.length,
    memoMethod: parseQuery,
  });

  const buildsByKey = new Map<string, { count: number }>();

  function startBuild(spec: BoardSpec, keyHash: string): void {
    const builds = buildsByKey.get(keyHash) ?? { count: 0 };
    if (builds.count >= maxBuilds) return;
    builds.count++;
    buildsByKey.set(keyHash, builds);
    // `GET /top` tells why a build fails.
    void Promise.allSettled([buildBoards(view, spec)]).then(() => builds.count--);
  }

  function readPage(query: TopQuery, { role, keyHash }: Asker): Page<BriefPhoto> {
    const spec = boardOf(deps, { query, role, keyHash });
    const page = listBrieflyAtOnce(view, spec, topPageOf(spec, query, topology.scale));
    if (page) return page;
    startBuild(spec, keyHash);
    throw new Problem(
      'unavailable',
      "This page's board is being built or brought up to date. Try again, or wait for it with GET /v1/top.",
    );
  }

  app.post('/pages', route('read', pagesSchema), (request, reply) => {
    let asked = 0;
    const pages = request.body.queries.map((text) =>
      orProblem(() => {
        const query = queries.memo(text);
        asked += query.limit;
        if (asked <= limits.batchPageItems) return readPage(query, request);
        throw new Problem(
          'invalid',
          `The limits of a batch's pages add up to more than ${limits.batchPageItems}.`,
        );
      }),
    );
    return void sendJson(reply, JSON.stringify({ items: pages.map((page) => orError(page)) }));
  });
}

/** It uses Fastify's own parser, so that a query means the same here as in a URL. */
function parseQuery(text: string): TopQuery {
  const given = parse(text);
  checkNames({ query: given });
  const query = checkQuery(given);
  if (!query.fresh && query.voter === undefined && query.brief !== false) return query;
  throw new Problem('invalid', 'A batch has only brief pages, with no fresh and no voter. Use GET /v1/top.');
}
