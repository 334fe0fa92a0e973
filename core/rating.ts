import { Problem } from './problem.ts';

/** A rating or a score, as a whole number of ten-thousandths of a star. */
export type Rating = number;

export const unitsPerStar = 10_000;
export const minRating: Rating = 10_000;
export const maxRating: Rating = 50_000;

/** Reads a number of stars from 1 to 5 with at most four decimals. `field` names it in the error. */
export function parseRating(stars: number, field: string): Rating {
  if (!(stars >= 1 && stars <= 5)) throw new Problem('invalid', `${field} ${stars} is outside 1..5.`);
  const rating = Math.round(stars * unitsPerStar);
  if (rating / unitsPerStar !== stars) {
    throw new Problem('invalid', `${field} ${stars} has more than four decimals.`);
  }
  return rating;
}

export function toStars(rating: Rating): number;
export function toStars(rating: Rating | null): number | null;
export function toStars(rating: Rating | null): number | null {
  return rating === null ? null : rating / unitsPerStar;
}
