import { Type } from '@sinclair/typebox';
import { defaultUser } from '../../cluster/files/photo-name.ts';
import { checker, checkJsonSize } from '../../core/check.ts';
import { formatSlot, slotOf } from '../../core/hash.ts';
import { limits } from '../../core/limits.ts';
import { type PhotoId, slotOfPhoto, tryParsePhotoId } from '../../core/photo-id.ts';
import { Problem } from '../../core/problem.ts';
import { parseTags } from '../../core/tag.ts';
import { formatTime, parseTime } from '../../core/time.ts';
import type { PhotoRow } from '../../shard-db/files.ts';
import {
  badCell,
  isBlank,
  parseCount,
  parseFlag,
  parseName,
  parseScore,
  parseText,
  type Scale,
} from './cell-values.ts';
import type { Columns, Layout } from './columns.ts';
import { parseJson, parseJsonObject } from './json-lines-reader.ts';
import type { Cells } from './row.ts';
import type { TimeParser } from './time-parser.ts';

export const photosLayout: Layout = {
  columns: ['id', 'key', 'user', 'title', 'url', 'tags', 'added', 'hidden', 'meta', 'rating', 'votes'],
  required: [['key', 'id']],
  derived: ['current_rating', 'current_votes'],
};

const checkStorable = checker(Type.Unknown());

/** Makes the check of a photos file's rows. A column that the file lacks stays undefined; an empty cell clears. */
export function photoParser(
  columns: Columns,
  times: TimeParser,
  scale: Scale | undefined,
  note: (message: string) => void,
): (cells: Cells) => PhotoRow {
  const label = (column: string): string => columns.label(column);
  let notedCommas = false;
  return ([idCell, keyCell, userCell, title, url, tags, added, hidden, meta, rating, votes]) => {
    const key = isBlank(keyCell) && !isBlank(idCell) ? null : parseName(keyCell, label('key'));
    const user = parseName(isBlank(userCell) && key !== null ? defaultUser(key) : userCell, label('user'));
    const slot = slotOf(user);
    if (!notedCommas && typeof tags === 'string' && /^[^[|,;]+[,;][^|]*$/.test(tags)) {
      note(
        `${label('tags')} ${JSON.stringify(tags.slice(0, 60))} is read as one tag. Only | separates tags.`,
      );
      notedCommas = true;
    }
    return {
      slot,
      id: isBlank(idCell) ? undefined : parseOwnId(idCell, label('id'), slot),
      key,
      user,
      title:
        title === undefined || title === null ? title : parseText(title, label('title'), limits.titleLength),
      url: url === undefined || url === null ? url : parseText(url, label('url'), limits.urlLength),
      tags: tags === undefined ? undefined : parseTagList(tags, label('tags')),
      addedMs: isBlank(added)
        ? undefined
        : parseTime(formatTime(times.parse(added, label('added'))), label('added')),
      hidden: hidden === undefined ? undefined : !isBlank(hidden) && parseFlag(hidden, label('hidden')),
      meta: meta === undefined ? undefined : parseMeta(meta, label('meta')),
      base: rating === undefined && isBlank(votes) ? undefined : parseBase(rating, votes),
    };
  };

  function parseBase(rating: unknown, votesCell: unknown): PhotoRow['base'] {
    const votes = isBlank(votesCell) ? undefined : parseCount(votesCell, label('votes'), limits.baseVotes);
    // Other systems give a photo with no votes the rating 0, or none.
    if (votes === 0 || (votes === undefined && isBlank(rating))) return null;
    if (rating === undefined) {
      throw new Problem(
        'invalid',
        `${label('votes')} needs a rating. Pass --column rating=NAME, or --column votes= to ignore it.`,
      );
    }
    if (isBlank(rating))
      throw new Problem('invalid', `${label('rating')} is empty, but ${label('votes')} is ${votes}.`);
    // An average has as many decimals as it likes, and is rounded like our own.
    return { rating: parseScore(rating, label('rating'), scale ?? { low: 1, high: 5 }), votes: votes ?? 1 };
  }
}

function parseOwnId(value: unknown, label: string, slot: number): PhotoId {
  const id = typeof value === 'string' ? tryParsePhotoId(value) : undefined;
  if (id === undefined) {
    throw badCell(
      label,
      value,
      'is not a photo id, such as 8edd-1. Pass --column key=id, or --column id= to ignore it.',
    );
  }
  if (slotOfPhoto(id) !== slot)
    throw badCell(label, value, `does not start with the user's hash, ${formatSlot(slot)}.`);
  return id;
}

function parseTagList(value: unknown, label: string): string[] {
  if (isBlank(value)) return [];
  const list = typeof value === 'string' && /^\[\s*["\]]/.test(value) ? parseJson(value, label) : value;
  if (typeof list === 'string' && /^(\{.*\}|\['.*\])$/s.test(list)) {
    throw badCell(label, value, 'is a list in another notation. Write it as a|b, or as ["a","b"].');
  }
  const texts = Array.isArray(list) ? list : parseText(list, label, Infinity).split('|');
  return parseTags(
    texts.map((text) => parseText(text, label, Infinity)).filter((text) => text.trim() !== ''),
  );
}

function parseMeta(value: unknown, label: string): Record<string, unknown> {
  if (isBlank(value)) return {};
  const meta = parseJsonObject(value, label);
  checkStorable({ [label]: meta });
  checkJsonSize(meta, label, limits.metaBytes);
  return meta;
}
