import type { FastifyRequest } from 'fastify';
import {
  askedBy,
  type BoardQuery,
  type BoardSpec,
  type Order,
  parseBoard,
} from '../../../core/board-spec.ts';
import { contestOf, entryTag } from '../../../core/entry.ts';
import { Problem } from '../../../core/problem.ts';
import type { ProxyDeps } from '../../deps.ts';

export type BoardDeps = Pick<ProxyDeps, 'topology' | 'view' | 'contests'>;

type Asking = Pick<FastifyRequest, 'query' | 'role' | 'keyHash'>;

/** The board that a request names. `order` is for the routes that have one of their own. */
export function boardOf(deps: BoardDeps, request: Asking, order?: Order): BoardSpec {
  const { topology, contests } = deps;
  const { settings, scale } = topology;
  const { query, role, keyHash } = request;
  const hot = { halfLifeHours: settings['hot.halfLifeHours'], scale };
  const spec = askedBy(parseBoard(query as BoardQuery, hot, order), { keyHash, role });
  if (spec.tag === undefined || !contests.hasOwnVotes(spec.tag)) return spec;
  const entries = { ...spec, tag: entryTag(spec.tag) };
  // Numbers of votes count too: where votes are likes, they are the standings.
  if (isBlindTo(deps, request, entries) && (spec.order !== 'latest' || spec.minVotes > 0)) {
    throw new Problem(
      'forbidden',
      `The contest ${JSON.stringify(spec.tag)} is blind: until it closes, its standings need an app key. /v1/latest lists its entries.`,
    );
  }
  return entries;
}

/** The same, once the view is as fresh as the query asks. */
export async function readyBoard(
  deps: BoardDeps,
  request: FastifyRequest,
  order?: Order,
): Promise<BoardSpec> {
  const spec = boardOf(deps, request, order);
  if (!(request.query as { fresh?: boolean }).fresh) return spec;
  await Promise.all([deps.view.catchUp(), spec.tag !== undefined && deps.contests.catchUp()]);
  return boardOf(deps, request, order);
}

/** Whether a board's figures are to be kept from this caller. */
export function isBlindTo({ contests }: BoardDeps, { role }: Asking, { tag }: BoardSpec): boolean {
  const contest = contestOf(tag);
  return role === 'read' && contest !== undefined && contests.isBlind(contest);
}
