import type { Json, Stored } from '../history.ts';
import { checkPhoto, checkVotes } from './photos.ts';
import { averagesOf, type Possible } from './possible.ts';

/** In the end no acknowledged write is lost, none is counted twice, and nothing is there that nobody wrote. */
export function* checkStored({ photos }: Stored, possible: Possible): Generator<string> {
  const end = { fromMs: Infinity, toMs: Infinity };
  const keys = new Set(photos.map(({ key }) => key));
  if (keys.size < photos.length) yield 'a photo is stored twice';
  for (const { key, exists } of possible.photos(end)) {
    if (!keys.has(key) && !exists.includes(false)) yield `${key} is lost`;
  }
  for (const photo of photos) {
    yield* checkPhoto(photo, possible.photo(photo.key, end));
    for (const violation of checkVotes(photo.ballots, possible.votes(photo.key, end))) {
      yield `on ${photo.key}, ${violation}`;
    }
    const scores = [
      ...photo.ballots.map(({ score }: Json) => score),
      ...(photo.base ? [photo.base.rating] : []),
    ];
    const ratings = averagesOf(
      scores.map((score) => [score]),
      possible.priors(end),
    );
    if (photo.votes !== scores.length || !ratings.includes(photo.rating)) {
      yield `${photo.key} has ${photo.rating} from ${photo.votes} votes, but a recount gives ${ratings} from ${scores.length}`;
    }
  }
}
