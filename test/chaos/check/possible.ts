import { everyPhoto, type History, type Json, type Write } from '../history.ts';
import { Timeline, type Window } from './timeline.ts';

/** All that a photo may have been during a window. Each list holds the alternatives. */
export interface PossiblePhoto {
  readonly key: string;
  readonly addedAt: string;
  readonly exists: boolean[];
  readonly hidden: boolean[];
  readonly tags: string[][];
  readonly ratings: (number | null)[];
}

const initial: Record<string, Json> = { exists: false, hidden: false, tags: [], base: null };

/** Works out, from the writes alone, what the photos may have been at any time. */
export class Possible {
  readonly #history: History;
  readonly #photos = new Map<string, Map<string, Timeline>>();

  constructor(history: History) {
    this.#history = history;
    const writes = new Map<string, Record<string, Write[]>>();
    for (const write of history.writes) {
      const fields = writes.get(write.photo) ?? { exists: [], hidden: [], tags: [], base: [] };
      fields[write.field] ??= [];
      fields[write.field]!.push(write);
      writes.set(write.photo, fields);
    }
    for (const [key, fields] of writes) {
      const timelines = Object.entries(fields).map(
        ([field, list]) => [field, new Timeline(initial[field] ?? null, list, history.faults)] as const,
      );
      this.#photos.set(key, new Map(timelines));
    }
  }

  /** Every photo that may have existed. */
  photos(window: Window): PossiblePhoto[] {
    return [...this.#photos]
      .filter(([, fields]) => fields.get('exists')!.during(window).includes(true))
      .map(([key]) => this.photo(key, window));
  }

  photo(key: string, window: Window): PossiblePhoto {
    const valuesOf = (field: string) => this.#photos.get(key)?.get(field)?.during(window) ?? [initial[field]];
    return {
      key,
      addedAt: this.#history.addedAt.get(key)!,
      exists: valuesOf('exists'),
      hidden: valuesOf('hidden'),
      tags: valuesOf('tags'),
      ratings: averagesOf([valuesOf('base'), ...this.votes(key, window).values()], this.priors(window)),
    };
  }

  priors(window: Window): (number | null)[] {
    return (
      this.#photos
        .get(everyPhoto)
        ?.get('prior')
        ?.during({ ...window, own: undefined }) ?? [null]
    );
  }

  /** The scores that each voter may have had on a photo. Null stands for no vote. */
  votes(key: string, window: Window): Map<string, (number | null)[]> {
    const votes = new Map<string, (number | null)[]>();
    for (const [field, timeline] of this.#photos.get(key) ?? []) {
      if (field.startsWith('vote:')) votes.set(field.slice('vote:'.length), timeline.during(window));
    }
    return votes;
  }
}

/** Every rating that comes of taking one score, or none, from each list, with any of the priors. */
export function averagesOf(
  choices: readonly (number | null)[][],
  priors: readonly (number | null)[],
): (number | null)[] {
  // A tally is one number, so that a set drops repeats: the sum in ten-thousandths, and below it the count.
  const perSum = 100_000;
  const tallyOf = (score: number | null) => (score === null ? 0 : Math.round(score * 10_000) * perSum + 1);
  let certain = 0;
  let tallies = [0];
  for (const scores of choices) {
    if (scores.length === 1) certain += tallyOf(scores[0]!);
    else tallies = [...new Set(tallies.flatMap((tally) => scores.map((score) => tally + tallyOf(score))))];
  }
  const ratingOf = (tally: number) => Math.round(Math.floor(tally / perSum) / (tally % perSum)) / 10_000;
  const ratings = tallies.flatMap((tally) =>
    certain + tally === 0 ? [null] : priors.map((prior) => ratingOf(certain + tally + tallyOf(prior))),
  );
  return [...new Set(ratings)];
}
