import { nameById, nameByKey, type PhotoName } from '../../cluster/files/photo-name.ts';
import type { VoteRow } from '../../cluster/files/vote-block.ts';
import { tryParsePhotoId } from '../../core/photo-id.ts';
import type { Rating } from '../../core/rating.ts';
import { badCell, isBlank, parseName, parseScore, type Scale } from './cell-values.ts';
import type { Columns, Layout } from './columns.ts';
import type { Cells } from './row.ts';
import type { TimeParser } from './time-parser.ts';

export const votesLayout: Layout = {
  columns: ['key', 'user', 'photo', 'voter', 'score', 'at'],
  required: [['key', 'photo'], ['voter'], ['score']],
};

const earliestMs = Date.UTC(1900, 0);
/** Leaves room for a time read in the wrong zone. */
const leewayMs = 24 * 3_600_000;

/** Makes the check of a votes file's rows. */
export function voteParser(
  columns: Columns,
  times: TimeParser,
  scale: Scale | undefined,
): (cells: Cells) => VoteRow {
  const label = (column: string): string => columns.label(column);
  /** A file spells few different scores, millions of times. */
  const scores = new Map<unknown, Rating>();
  const latestMs = Date.now() + leewayMs;
  return ([key, user, photo, voter, score, at]) => ({
    name: parsePhotoName(key, user, photo),
    voter: parseName(voter, label('voter')),
    score: scores.get(score) ?? learnScore(score),
    atMs: isBlank(at) ? null : parseVoteTime(at),
  });

  function parsePhotoName(key: unknown, user: unknown, photo: unknown): PhotoName {
    if (!isBlank(key) || isBlank(photo)) {
      return nameByKey(
        parseName(key, label('key')),
        isBlank(user) ? undefined : parseName(user, label('user')),
      );
    }
    const id = typeof photo === 'string' ? tryParsePhotoId(photo) : undefined;
    if (id !== undefined) return nameById(id);
    throw badCell(
      label('photo'),
      photo,
      'is not a photo id, such as 8edd-1. If it is a key, pass --column key=photo.',
    );
  }

  function learnScore(value: unknown): Rating {
    const score = parseScore(value, label('score'), scale);
    if (scores.size < 1000 && String(value).length < 12) scores.set(value, score);
    return score;
  }

  function parseVoteTime(value: unknown): number {
    const atMs = times.parse(value, label('at'));
    if (atMs > latestMs)
      throw badCell(label('at'), value, 'is in the future, so it would replace live votes.');
    if (atMs < earliestMs) throw badCell(label('at'), value, 'is before 1900. Leave an unknown time empty.');
    return atMs;
  }
}
