import type { Rating } from '../../core/rating.ts';
import type { ImportedVote } from '../../shard-db/files.ts';
import type { Origin } from './origin.ts';
import type { PhotoName } from './photo-name.ts';
import type { Codec, RecordBytes } from './record-bytes.ts';

/** A vote as a file gives it. */
export interface VoteRow {
  readonly name: PhotoName;
  readonly voter: string;
  readonly score: Rating;
  readonly atMs: number | null;
}

/** A vote whose photo is known by name only, and one whose photo has been found. */
export type NamedVote = VoteRow & Origin;
export type PlacedVote = ImportedVote & Origin;

export const namedVoteCodec: Codec<NamedVote> = {
  write(bytes, vote) {
    bytes.writeText(vote.name);
    writeRest(bytes, vote);
  },
  read: (bytes) => ({
    name: bytes.readText(),
    voter: bytes.readText(),
    score: bytes.readNumber(),
    atMs: readTime(bytes),
    line: bytes.readNumber(),
    text: bytes.readText(),
  }),
};

export const placedVoteCodec: Codec<PlacedVote> = {
  write(bytes, vote) {
    bytes.writeNumber(vote.photo);
    writeRest(bytes, vote);
  },
  read: (bytes) => ({
    photo: bytes.readNumber(),
    voter: bytes.readText(),
    score: bytes.readNumber(),
    atMs: readTime(bytes),
    line: bytes.readNumber(),
    text: bytes.readText(),
  }),
};

function writeRest(bytes: RecordBytes, { voter, score, atMs, line, text }: NamedVote | PlacedVote): void {
  bytes.writeText(voter);
  bytes.writeNumber(score);
  bytes.writeNumber(atMs ?? Number.NaN);
  bytes.writeNumber(line);
  bytes.writeText(text);
}

function readTime(bytes: RecordBytes): number | null {
  const atMs = bytes.readNumber();
  return Number.isNaN(atMs) ? null : atMs;
}

/**
 * The votes in the order of the table's primary key, and of several by one voter on one photo only the one
 * that counts: the latest, or with no times the last in the file.
 */
export function decidingVotes(votes: PlacedVote[]): PlacedVote[] {
  const timeOf = ({ atMs }: PlacedVote): number => atMs ?? Number.MIN_SAFE_INTEGER;
  votes.sort(
    (a, b) =>
      a.photo - b.photo ||
      (a.voter < b.voter ? -1 : a.voter > b.voter ? 1 : timeOf(a) - timeOf(b) || a.line - b.line),
  );
  return votes.filter(
    ({ photo, voter }, index) => votes[index + 1]?.photo !== photo || votes[index + 1]?.voter !== voter,
  );
}
