import type { Requests } from './batcher.ts';
import { columnsHeaders, toStars } from './columns.ts';
import { outcomesOfItems } from './item-outcomes.ts';
import { isPhotoName, isPlainName, mostBytesOf } from './limits.ts';
import type { VoteReply } from './types.ts';
import { segment } from './url.ts';

export interface NewVote {
  readonly photo: string;
  readonly voter: string;
  readonly score: number;
  readonly tag?: string;
}

interface VoteColumns {
  readonly ids?: string[];
  readonly ratings: (number | null)[];
  readonly previousRatings: (number | null)[];
  readonly averages: (number | null)[];
  readonly votes: number[];
  readonly ranks: (number | null)[];
}

const bytesBesideNames = 60;

/** How calls of `vote` travel. */
export const voteRequests: Requests<NewVote, VoteReply> = {
  alone: ({ photo, voter, score, tag }) => ({
    method: 'PUT',
    path: `/v1/photos/${segment('id', photo)}/votes/${segment('voter', voter)}${tag === undefined ? '' : `?${new URLSearchParams({ tag })}`}`,
    body: JSON.stringify({ score }),
  }),

  // A path and a body differ in what they refuse, and in their words for it.
  canJoin: ({ photo, voter, score, tag }) =>
    isPhotoName(photo) &&
    isPlainName(voter) &&
    Number.isFinite(score) &&
    (tag === undefined || (typeof tag === 'string' && isPlainName(tag))),

  mostBytes: ({ photo, voter, tag = '' }) =>
    bytesBesideNames + mostBytesOf(photo) + mostBytesOf(String(voter)) + mostBytesOf(tag),

  together: (votes) => ({
    method: 'POST',
    path: '/v1/votes',
    body: JSON.stringify({ votes }),
    headers: columnsHeaders,
  }),

  outcomes(reply, sent) {
    if ('items' in (reply as object)) return outcomesOfItems<VoteReply>(reply);
    const { ids, ratings, previousRatings, averages, votes, ranks } = reply as VoteColumns;
    return ranks.map((rank, index) => ({
      id: (ids?.[index] ?? sent[index]?.photo) as string,
      rating: toStars(ratings[index]),
      previousRating: toStars(previousRatings[index]),
      average: toStars(averages[index]),
      votes: votes[index] as number,
      rank,
    }));
  },

  // Each vote has its own place in the reply for whatever may befall it.
  mayBeOneCallsFault: () => false,
};
