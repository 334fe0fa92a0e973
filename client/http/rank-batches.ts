import { RankshardError } from '../error.ts';
import type { Call } from '../transport.ts';
import type { Standing, UserStanding } from '../types.ts';
import type { Batches } from './batcher.ts';
import { columnsHeaders, toStars } from './columns.ts';
import { isPhotoName, isPlainText, mostBytesOf } from './limits.ts';
import type { HttpRequest } from './runtime.ts';
import { isLong, queryObject, queryString } from './url.ts';

/** A reply in columns, with ratings in ten-thousandths and percentiles in hundredths. */
interface Columns {
  readonly total: number;
  readonly ratings: (number | null)[];
  readonly ranks: (number | null)[];
  readonly ties: (number | null)[];
}

interface PhotoColumns extends Columns {
  readonly ids?: string[];
  readonly percentiles: (number | null)[];
}

interface UserColumns extends Columns {
  readonly votes: number[];
  readonly photos: number[];
  readonly points?: number[];
}

/** Half of fewer is not worth its request. */
const leastToHalve = 64;

/** How calls of `rank` travel. */
export const rankBatches: Batches<string> = {
  // The reply to a batch does not tell a malformed id from that of no photo.
  itemOf: ({ path: { id = '' } }) => (isPhotoName(id) ? id : undefined),

  groupOf: ({ query }) => queryString(query),

  mostBytes: mostBytesOf,

  // With two batches on their way, the app reads one reply while the proxy writes the other. But each may cost a query a scan.
  mostItems: (query, unanswered) =>
    query || unanswered < leastToHalve ? Infinity : Math.ceil(unanswered / 2),

  request: (ids, group, { query }) => ranksRequest('/v1/ranks', { ids }, group, query),

  outcomes(reply, ids) {
    if ('ranks' in (reply as object)) return fromColumns(reply as PhotoColumns, ids);
    const { items, missing } = reply as { items: Standing[]; missing: string[] };
    if (missing.length === 0) return items;
    const absent = new Set(missing);
    let next = 0;
    return ids.map((id) =>
      absent.has(id)
        ? new RankshardError('not_found', 'There is no such photo.', { status: 404 })
        : (items[next++] as Standing),
    );
  },

  // One photo whose shard is away fails the whole request, and so does a key that several users have.
  mayBeOneCallsFault: ({ code, status }) =>
    code === 'conflict' || (status === 503 && code !== 'overloaded' && code !== 'no_answer'),
};

/** How calls of `userRank` travel. */
export const userRankBatches: Batches<string> = {
  itemOf: ({ path: { user = '' } }) => (isPlainText(user) ? user : undefined),

  groupOf: ({ query }) => queryString(query),

  mostBytes: mostBytesOf,

  request: (users, group, { query }) => ranksRequest('/v1/ranks/users', { users }, group, query),

  outcomes(reply, users) {
    if ('items' in (reply as object)) return (reply as { items: UserStanding[] }).items;
    const { total, ratings, ranks, ties, votes, photos, points } = reply as UserColumns;
    return ranks.map((rank, index) => ({
      user: users[index],
      rank,
      rating: toStars(ratings[index]),
      votes: votes[index] as number,
      photos: photos[index] as number,
      points: points && toStars(points[index]),
      ties: ties[index] ?? null,
      total,
    }));
  },

  mayBeOneCallsFault: () => false,
};

function ranksRequest(route: string, names: object, queryString: string, query: Call['query']): HttpRequest {
  const [path, body] = isLong(queryString)
    ? [route, { ...names, query: queryObject(query) }]
    : [route + queryString, names];
  return { method: 'POST', path, body: JSON.stringify(body), headers: columnsHeaders };
}

function fromColumns(
  { total, ids, ratings, ranks, ties, percentiles }: PhotoColumns,
  asked: string[],
): Standing[] {
  return ranks.map((rank, index) => {
    const percentile = percentiles[index] ?? null;
    return {
      id: (ids ?? asked)[index] as string,
      rating: toStars(ratings[index]),
      rank,
      ties: ties[index] ?? null,
      total,
      percentile: percentile && percentile / 100,
    };
  });
}
