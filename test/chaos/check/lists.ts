import type { Json } from '../history.ts';
import { checkCount, type PossibleBoard } from './board.ts';

interface Placed {
  readonly rating: number | null;
  readonly addedAt: string;
}

export interface ListPage {
  readonly list: 'top' | 'latest';
  readonly items: readonly Json[];
  /** How many photos come before it, where the request says. */
  readonly offset?: number;
  /** Whether it claims to reach the end of the list. */
  readonly isLast: boolean;
}

const orders = {
  top: (a: Placed, b: Placed) => b.rating! - a.rating! || a.addedAt.localeCompare(b.addedAt),
  latest: (a: Placed, b: Placed) => b.addedAt.localeCompare(a.addedAt),
};

/** A page is in order, has no photo twice, starts at its offset, and leaves out none that belongs on it. */
export function* checkPage(
  { list, items, offset, isLast }: ListPage,
  board: PossibleBoard,
): Generator<string> {
  const compare = orders[list];
  const keys = new Set(items.map(({ key }) => key));
  if (keys.size < items.length) yield 'a photo is listed twice';
  if (items.some((item, n) => n > 0 && compare(items[n - 1], item) >= 0)) yield 'the list is out of order';
  for (const key of keys) {
    if (!board.maybe.some((photo) => photo.key === key)) yield `${key} is listed, but is not on the board`;
  }

  const [first, last] = [items[0], items.at(-1)];
  const belongs = (placed: Placed) =>
    (list === 'latest' || placed.rating !== null) &&
    (offset === 0 || (first && compare(first, placed) < 0)) &&
    (isLast || (last && compare(placed, last) < 0));
  for (const { key, addedAt, ratings } of board.sure) {
    if (!keys.has(key) && ratings.every((rating) => belongs({ rating, addedAt }))) yield `${key} is left out`;
  }
  if (offset && first) {
    const [least] = board.count((rating) => rating > first.rating, first.key);
    const [, most] = board.count((rating) => rating >= first.rating, first.key);
    // Each photo that changes while the page is found can move its start by one place.
    const changing = board.maybe.filter(
      (photo) => photo.ratings.length > 1 || !board.sure.includes(photo),
    ).length;
    yield* checkCount('the offset', offset, [least - changing, most + changing]);
  }
}
