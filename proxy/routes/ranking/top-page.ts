import type { Static } from '@sinclair/typebox';
import { pageOf, type Selection } from '../../../cluster/ranking/selections.ts';
import { assertByRating, type BoardSpec } from '../../../core/board-spec.ts';
import { Problem } from '../../../core/problem.ts';
import { parseRating, type Scale } from '../../../core/scale.ts';
import type { topSchema } from '../../../core/schemas/ranks.ts';

export type TopQuery = Static<typeof topSchema.querystring>;

/** The page of a board that a query of `/top` asks for. */
export function topPageOf(spec: BoardSpec, query: TopQuery, scale: Scale): Selection {
  const { limit, cursor, offset, minRating, maxRating } = query;
  const lowest = minRating === undefined ? undefined : parseRating(minRating, 'minRating', scale);
  const highest = maxRating === undefined ? undefined : parseRating(maxRating, 'maxRating', scale);
  if ((lowest ?? -Infinity) > (highest ?? Infinity))
    throw new Problem('invalid', 'minRating is above maxRating.');
  if ((lowest ?? highest) !== undefined) assertByRating(spec, 'A minRating or maxRating');
  return pageOf(spec, { limit, cursor, offset, lowest, highest }, scale);
}
