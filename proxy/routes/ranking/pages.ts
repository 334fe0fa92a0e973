import { parse } from 'node:querystring';
import { LRUCache } from 'lru-cache';
import { listBrieflyAtOnce } from '../../../cluster/ranking/lists.ts';
import { checker } from '../../../core/check.ts';
import type { Page } from '../../../core/cursor.ts';
import type { Role } from '../../../core/key.ts';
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

  function readPage(text: string, role: Role, room: number): Page<BriefPhoto> {
    const query = queries.memo(text);
    if (query.limit > room)
      throw new Problem(
        'invalid',
        `A batch's pages cannot have more than ${limits.batchPageItems} photos in all.`,
      );
    const spec = boardOf(deps, { query, role });
    const page = listBrieflyAtOnce(view, spec, topPageOf(spec, query, topology.scale));
    if (page) return page;
    throw new Problem('unavailable', 'This page is not ready. Ask for it with GET /v1/top, which waits.');
  }

  app.post('/pages', route('read', pagesSchema), ({ body, role }, reply) => {
    let room: number = limits.batchPageItems;
    const items = body.queries.map((text) => {
      const page = orProblem(() => readPage(text, role, room));
      if (!(page instanceof Problem)) room -= page.items.length;
      return orError(page);
    });
    return void sendJson(reply, JSON.stringify({ items }));
  });
}

function parseQuery(text: string): TopQuery {
  const given = parse(text);
  checkNames({ query: given });
  const query = checkQuery(given);
  if (!query.fresh && query.voter === undefined && query.brief !== false) return query;
  throw new Problem('invalid', 'A batch has only brief pages, with no fresh and no voter. Use GET /v1/top.');
}
