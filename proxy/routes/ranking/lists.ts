import type { FastifyReply } from 'fastify';
import { blindBriefPage, blindPage } from '../../../cluster/contests/blind-pages.ts';
import { buildBoards, hasBoards, listBriefly, listInFull } from '../../../cluster/ranking/lists.ts';
import { nextPhotos } from '../../../cluster/ranking/next-photos.ts';
import { idOf } from '../../../cluster/ranking/photo-names.ts';
import { pageOf, type Selection, windowAround } from '../../../cluster/ranking/selections.ts';
import type { BoardSpec } from '../../../core/board-spec.ts';
import { Problem } from '../../../core/problem.ts';
import { aroundSchema, latestSchema, nextSchema, topSchema } from '../../../core/schemas/ranks.ts';
import { type Api, route } from '../../api.ts';
import type { ProxyDeps } from '../../deps.ts';
import { seesHidden } from '../../keys.ts';
import { sendJsonWithOthers } from '../../send-json.ts';
import { sendList, voterOf } from '../photos/photo-replies.ts';
import { isBlindTo, readyBoard } from './board-of.ts';
import { topPageOf } from './top-page.ts';

export function listRoutes(app: Api, deps: ProxyDeps): void {
  const { view, topology } = deps;

  async function send(
    reply: FastifyReply,
    spec: BoardSpec,
    select: Selection,
    brief?: boolean,
  ): Promise<never> {
    const voter = voterOf(reply.request);
    const isBlind = isBlindTo(deps, reply.request, spec);
    if (brief && voter !== undefined)
      throw new Problem('invalid', "A brief list has no voter's scores. Leave out brief or voter.");
    if (!hasBoards(view, spec)) await reply.request.standAsideFor(buildBoards(view, spec));
    if (!brief) {
      const page = await listInFull(view, spec, select);
      return sendList(view, reply, isBlind ? blindPage(page) : page);
    }
    const page = await listBriefly(view, spec, select);
    return sendJsonWithOthers(reply, JSON.stringify(isBlind ? blindBriefPage(page) : page));
  }

  app.get('/top', route('read', topSchema), async ({ query }, reply) => {
    const spec = await readyBoard(deps, reply.request);
    return send(reply, spec, topPageOf(spec, query, topology.scale), query.brief);
  });

  app.get('/latest', route('read', latestSchema), async ({ query }, reply) => {
    const spec = await readyBoard(deps, reply.request, 'latest');
    return send(reply, spec, pageOf(spec, query, topology.scale), query.brief);
  });

  app.get('/photos/:id/around', route('read', aroundSchema), async (request, reply) => {
    const { params, query } = request;
    const spec = await readyBoard(deps, request);
    const id = await idOf(view, params.id, seesHidden(request));
    if (!view.knows(id)) await view.lookUp([id]);
    return send(reply, spec, windowAround(id, query.limit, seesHidden(request)), query.brief);
  });

  app.get('/next', route('app', nextSchema), async ({ query }, reply) => {
    const spec = await readyBoard(deps, reply.request, 'fewestVotes');
    if (!hasBoards(view, spec)) await reply.request.standAsideFor(buildBoards(view, spec));
    return sendList(view, reply, await nextPhotos(view, spec, query.voter, query.limit));
  });
}
