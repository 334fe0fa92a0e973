import type { Json } from '../history.ts';
import { checkCount, type PossibleBoard } from './board.ts';
import type { PossiblePhoto } from './possible.ts';

/** Checks whichever fields a document, a standing or a vote's reply has against what the photo may have been. */
export function* checkPhoto(shown: Json, photo: PossiblePhoto): Generator<string> {
  const alternatives = { rating: photo.ratings, hidden: photo.hidden, tags: photo.tags };
  if (!photo.exists.includes(true)) yield `${photo.key} is shown, but does not exist`;
  for (const [field, values] of Object.entries(alternatives)) {
    if (field in shown && !values.some((value) => textOf(value) === textOf(shown[field]))) {
      yield `${photo.key} has ${field} ${textOf(shown[field])}, but must have one of ${JSON.stringify(values)}`;
    }
  }
}

/** Checks a rank, and its ties and total if it has them. With no key, it is that of one more photo. */
export function* checkRank(shown: Json, key: string | undefined, board: PossibleBoard): Generator<string> {
  const { rating, rank, ties, total } = shown;
  const isIt = (photo: PossiblePhoto) => photo.key === key;
  if (rank === null) {
    if (board.sure.find(isIt)?.ratings.includes(null) === false)
      yield `${key} has no rank, but is on the board`;
    return;
  }
  if (key !== undefined && !board.maybe.some(isIt)) yield `${key} has a rank, but is not on the board`;
  const others = (test: (other: number) => boolean) => board.count(test, key);
  yield* checkCount(
    `the number of photos above ${key} at ${rating}`,
    rank - 1,
    others((other) => other > rating),
  );
  if (total === undefined) return;
  yield* checkCount(
    `the number of photos tied with ${key}`,
    ties - 1,
    others((other) => other === rating),
  );
  yield* checkCount(
    `the number of photos beside ${key}`,
    total - 1,
    others(() => true),
  );
}

/** Checks all the votes on one photo. */
export function* checkVotes(
  shown: readonly Json[],
  possible: Map<string, (number | null)[]>,
): Generator<string> {
  const scores = new Map(shown.map(({ voter, score }) => [voter, score]));
  if (scores.size < shown.length) yield 'a voter has two votes';
  for (const voter of new Set([...scores.keys(), ...possible.keys()])) {
    const [score, allowed] = [scores.get(voter) ?? null, possible.get(voter) ?? [null]];
    if (!allowed.includes(score))
      yield `${voter} has the score ${score}, but must have one of ${JSON.stringify(allowed)}`;
  }
}

function textOf(value: Json): string {
  return JSON.stringify(Array.isArray(value) ? value.toSorted() : value);
}
