import { type Change, isForReaders } from '../../core/change.ts';
import { isEntry } from '../../core/entry.ts';
import { minRating, type Rating } from '../../core/rating.ts';
import { numberArray } from '../../postgres/arrays.ts';

/** What some changes do to the index database, in the form that `apply_rating_commands` takes. */
export class RatingCommands {
  readonly #reach: Rating;
  #records = 0;
  /** Rows of the SQL type `rating_command`. They hold no user's text, so nothing needs escaping. */
  readonly #rows: string[] = [];
  readonly #ratingCounts = new Map<Rating, number>();
  readonly #tagCounts = new Map<string, number>();

  /** `reach` is the lowest rating that the top table is thought to take. Nearly all votes stay below it, and are only counted. */
  constructor(changes: readonly Change[] = [], reach: Rating = minRating) {
    this.#reach = reach;
    for (const change of changes) {
      if (isForReaders(change)) this.#records++;
      if (!isEntry(change.photo)) this.#add(change);
    }
  }

  /** The arguments from `records` on. */
  get values(): unknown[] {
    const ratings = [this.#ratingCounts.keys(), this.#ratingCounts.values()].map((all) =>
      numberArray([...all]),
    );
    // An object with thousands of keys would take five times as long to make.
    const tags = Array.from(this.#tagCounts, ([tag, photos]) => `${JSON.stringify(tag)}:${photos}`);
    return [this.#records, `{${this.#rows.join()}}`, this.#reach, ...ratings, `{${tags.join()}}`];
  }

  countRating(rating: Rating, photos: number): void {
    this.#ratingCounts.set(rating, (this.#ratingCounts.get(rating) ?? 0) + photos);
  }

  countTag(tag: string, photos: number): void {
    this.#tagCounts.set(tag, (this.#tagCounts.get(tag) ?? 0) + photos);
  }

  #add(change: Change): void {
    const { kind, photo, hidden, oldRating, previousRating, tags, oldTags } = change;
    const [addedMs, rating] = hidden ? [null, null] : [change.addedMs, change.rating];
    // `join` leaves a null empty, which is how a row spells it.
    if (kind !== 'rated' || Math.max(rating ?? minRating, oldRating ?? minRating) >= this.#reach)
      this.#rows.push(`"(${[kind, photo, addedMs, rating, previousRating].join()})"`);
    if (kind === 'restated') return;
    if (rating !== null) this.countRating(rating, 1);
    if (oldRating !== null) this.countRating(oldRating, -1);
    if (oldTags === null) return;
    for (const tag of tags) this.countTag(tag, 1);
    for (const tag of oldTags) this.countTag(tag, -1);
  }
}
