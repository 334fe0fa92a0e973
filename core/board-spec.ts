import type { Role } from './key.ts';
import { Problem } from './problem.ts';
import type { Scale } from './scale.ts';
import { parseTag } from './tag.ts';
import { parseTimeSpan, type TimeSpanBounds, type TimeSpanQuery } from './time-span.ts';

/** The orders that `sort` may name. cluster/ranking/orders.ts says how each values a photo. */
export const sorts = ['rating', 'votes', 'hot'] as const;
export type Sort = (typeof sorts)[number];

/** Every order of a board. The last two are those of `/v1/latest` and `/v1/next`. */
export type Order = Sort | 'latest' | 'fewestVotes';

/** The parameters that choose a board. */
export interface BoardQuery extends TimeSpanQuery {
  readonly tag?: string;
  readonly sort?: Sort;
  readonly minVotes?: number;
}

/** The settings on which `sort=hot` depends. */
export interface HotRules {
  readonly halfLifeHours: number;
  readonly scale: Scale;
}

/** The API key behind a request for a board. */
export interface Asker {
  readonly keyHash: string;
  readonly role: Role;
}

/** Which photos a board has, and in which order. */
export interface BoardSpec extends TimeSpanBounds {
  readonly tag: string | undefined;
  readonly order: Order;
  readonly minVotes: number;
  readonly hot: HotRules | undefined;
  /** Spells all but the tag and the order. It is empty for a board that has no such filter. */
  readonly filter: string;
  /** Who pays if a filtered board has to be built. It is no part of the board's identity. */
  readonly asker: Asker | undefined;
}

/** The ranking of all photos by rating, which the counters also hold. */
export const globalBoard: BoardSpec = boardSpec(undefined, 'rating');

/** Reads the board that a query names. `order` is for the routes that have one of their own. */
export function parseBoard(
  query: BoardQuery,
  hot: HotRules,
  order: Order = query.sort ?? 'rating',
): BoardSpec {
  const { tag, minVotes, since, until } = query;
  if (order === 'rating' && (tag ?? minVotes ?? since ?? until) === undefined) return globalBoard;
  return boardSpec(tag === undefined ? undefined : parseTag(tag), order, parseTimeSpan(query), minVotes, hot);
}

export function boardSpec(
  tag: string | undefined,
  order: Order,
  { sinceMs, ageMs, untilMs }: TimeSpanBounds = {},
  wantedVotes?: number,
  hot?: HotRules,
): BoardSpec {
  // A photo with no votes has no rank, unless a query asks for it on a board that needs no rating.
  const usualVotes = order === 'latest' || order === 'fewestVotes' ? 0 : 1;
  const minVotes = Math.max(wantedVotes ?? usualVotes, order === 'rating' ? 1 : 0);
  const isFiltered = (sinceMs ?? ageMs ?? untilMs) !== undefined || minVotes !== usualVotes;
  return {
    tag,
    order,
    sinceMs,
    ageMs,
    untilMs,
    minVotes,
    hot: order === 'hot' ? hot : undefined,
    filter: isFiltered ? [sinceMs, ageMs, untilMs, minVotes].join() : '',
    asker: undefined,
  };
}

export function isGlobal({ tag, order, filter }: BoardSpec): boolean {
  return tag === undefined && order === 'rating' && filter === '';
}

/** The board on which a list's photos have their ranks. A list that is no ranking shows those by rating. */
export function rankingOf(spec: BoardSpec): BoardSpec {
  const { tag, order, minVotes, asker } = spec;
  if (order !== 'latest' && order !== 'fewestVotes') return spec;
  return askedBy(boardSpec(tag, 'rating', spec, minVotes), asker);
}

/** Only filtered boards are rationed. The others have no more entries in all than the tags do, in a few orders. */
export function askedBy(spec: BoardSpec, asker: Asker | undefined): BoardSpec {
  return spec.filter === '' ? spec : { ...spec, asker };
}

/** Refuses a board that is not sorted by rating, for something that speaks of ratings. */
export function assertByRating({ order }: BoardSpec, what: string): void {
  if (order === 'rating') return;
  throw new Problem('invalid', `${what} needs a board in the order of ratings. Leave out sort=${order}.`);
}
