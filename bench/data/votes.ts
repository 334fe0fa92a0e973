import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Gallery, Photo } from './gallery.ts';
import { randomStream, scramble } from './random.ts';

export interface Vote {
  readonly photo: Photo;
  readonly voter: string;
  readonly score: number;
  readonly at: string;
}

const firstVoteMs = Date.UTC(2021, 0);
const votesPerVoter = 10;

/**
 * Writes a CSV file of `count` past votes in time order, as a site's dump would hold them. Every voter
 * votes once on `gallery.inLastSlot()`, which so holds a tenth of the votes, and nine times elsewhere.
 */
export async function writeVotes(
  file: string,
  gallery: Gallery,
  count: number,
  columns: Record<string, (vote: Vote) => string | number>,
): Promise<void> {
  const cells = Object.values(columns);
  function* text(): Generator<string> {
    let lines = [Object.keys(columns).join()];
    for (const vote of pastVotes(gallery, count)) {
      if (lines.length === 10_000) {
        yield `${lines.join('\n')}\n`;
        lines = [];
      }
      lines.push(cells.map((cell) => cell(vote)).join());
    }
    yield `${lines.join('\n')}\n`;
  }
  await pipeline(text, createWriteStream(file));
}

/** The columns that `rankshard import --votes` reads. */
export const importColumns = {
  user: ({ photo }: Vote) => photo.user,
  key: ({ photo }: Vote) => photo.key,
  voter: ({ voter }: Vote) => voter,
  score: ({ score }: Vote) => score,
  at: ({ at }: Vote) => at,
};

function* pastVotes(gallery: Gallery, count: number): Generator<Vote> {
  const random = randomStream(count);
  const hot = gallery.inLastSlot();
  const photos = [...gallery.batches(1000)].flat().filter(({ id }) => id !== hot.id);
  // Each of a voter's votes falls in a part of the gallery of its own, so that none repeats another.
  const partSize = Math.floor(photos.length / (votesPerVoter - 1));
  for (let index = 0; index < count; index++) {
    const part = index % votesPerVoter;
    yield {
      photo: part === votesPerVoter - 1 ? hot : photos[part * partSize + Math.floor(random() * partSize)]!,
      voter: `voter-${scramble(Math.floor(index / votesPerVoter)).toString(16)}`,
      score: 1 + Math.floor(random() * 5),
      at: new Date(firstVoteMs + index * 1000).toISOString(),
    };
  }
}
