import type { Counters } from './counters.ts';
import { isRanked, type PhotoState } from './photo-states.ts';
import { maxRating, minRating, type Rating, toStars } from './rating.ts';
import type { Histogram, Standing } from './schemas/ranks.ts';

/**
 * One plus the number of other photos rated higher. `counted` is the state under which the counters hold this
 * photo. It may be older than `rating`, and is left out, so that a photo never outranks itself.
 */
export function rankOf(counters: Counters, rating: Rating, counted: PhotoState): number {
  return 1 + counters.above(rating) - (counted > rating ? 1 : 0);
}

/** The standing of a photo that is ranked with `rating`. */
export function standingOf<Id extends string | null>(
  id: Id,
  counters: Counters,
  rating: Rating,
  counted: PhotoState,
): Standing & { id: Id } {
  const rank = rankOf(counters, rating, counted);
  const ties = counters.at(rating) + (counted === rating ? 0 : 1);
  const total = counters.total + (isRanked(counted) ? 0 : 1);
  const percentile = Math.round((10_000 * (total - rank + 1)) / total) / 100;
  return { id, rating: toStars(rating), rank, ties, total, percentile };
}

/** The standing of a photo that exists, but has no place on this board. */
export function unrankedStanding(
  id: string,
  counters: Counters,
  rating: Rating | null,
  counted: PhotoState,
): Standing {
  const total = counters.total - (isRanked(counted) ? 1 : 0);
  return { id, rating: toStars(rating), rank: null, ties: null, total, percentile: null };
}

/** Counts by rating, in equal buckets from 1 to 5. Each holds its `from` but not its `to`; the last holds 5. */
export function histogramOf(counters: Counters, buckets: number): Histogram {
  const edge = (index: number): Rating => minRating + Math.ceil((index * (maxRating - minRating)) / buckets);
  const items = Array.from({ length: buckets }, (_, index) => {
    const [from, to] = [edge(index), edge(index + 1)];
    const higher = to === maxRating ? 0 : counters.above(to - 1);
    return { from: toStars(from), to: toStars(to), count: counters.above(from - 1) - higher };
  });
  return { items, total: counters.total };
}
