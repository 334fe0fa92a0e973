import type { BoardSpec, HotRules, Order } from '../../core/board-spec.ts';
import type { Rating } from '../../core/rating.ts';
import { shareOf } from '../../core/scale.ts';

/** A photo's value on a board. Higher values come first, and equal ones share a rank. */
export type ValueOf = (rating: Rating | null, votes: number, addedMs: number) => number;

const msPerHour = 3_600_000;

/** How each order values a photo. */
export const orders: Record<Order, (spec: BoardSpec) => ValueOf> = {
  rating: () => (rating) => rating ?? -1,
  votes: () => (_rating, votes) => votes,
  hot({ hot }) {
    const { scale, halfLifeHours } = hot as HotRules;
    return (rating, votes, addedMs) =>
      Math.log2(1 + votes * shareOf(scale, rating ?? scale.lowest)) + addedMs / msPerHour / halfLifeHours;
  },
  fewestVotes: () => (_rating, votes) => -votes,
  latest: () => () => 0,
};
