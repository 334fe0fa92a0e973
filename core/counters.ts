import { maxRating, minRating, type Rating } from './rating.ts';

const ratingCount = maxRating - minRating + 1;

/** The counters that are not zero, as the databases send them. */
export interface PackedCounters {
  readonly ratings: readonly Rating[];
  readonly counts: readonly number[];
}

/** How many photos have each rating, with a Fenwick tree that sums them from the top in 16 steps. */
export class Counters {
  static readonly bytes: number = (2 * ratingCount + 1) * Int32Array.BYTES_PER_ELEMENT;

  readonly #counts = new Int32Array(ratingCount);
  readonly #tree = new Int32Array(ratingCount + 1);
  #total = 0;

  constructor({ ratings, counts }: PackedCounters = { ratings: [], counts: [] }) {
    for (const [index, rating] of ratings.entries()) this.#add(rating, counts[index] as number);
  }

  get total(): number {
    return this.#total;
  }

  /** Moves one photo. A value that is no rating, such as null, stands for being outside the ranking. */
  move(from: number | null, to: number | null): void {
    if (from === to) return;
    if (from !== null && from >= minRating) this.#add(from, -1);
    if (to !== null && to >= minRating) this.#add(to, 1);
  }

  at(rating: Rating): number {
    return this.#counts[maxRating - rating] as number;
  }

  /** The number of photos rated strictly higher. `rating` may be one below the lowest. */
  above(rating: Rating): number {
    let sum = 0;
    for (let node = maxRating - rating; node > 0; node &= node - 1) sum += this.#tree[node] as number;
    return sum;
  }

  /** The rating of the photo that has `offset` photos before it, if there is one. */
  ratingAt(offset: number): Rating | undefined {
    if (offset >= this.#total) return undefined;
    let node = 0;
    let left = offset;
    for (let step = 2 ** 15; step >= 1; step /= 2) {
      const photos = this.#tree[node + step];
      if (photos === undefined || photos > left) continue;
      node += step;
      left -= photos;
    }
    return maxRating - node;
  }

  #add(rating: Rating, photos: number): void {
    this.#total += photos;
    (this.#counts[maxRating - rating] as number) += photos;
    for (let node = maxRating - rating + 1; node <= ratingCount; node += node & -node) {
      (this.#tree[node] as number) += photos;
    }
  }
}
