/**
 * JSON for the replies that are sent most. A general serializer takes longer to print a standing than the view
 * takes to find it, mostly in making strings of numbers. These print digits straight into bytes.
 */
import { limits } from './limits.ts';
import type { Standing } from './schemas/ranks.ts';
import type { VoteReply } from './schemas/votes.ts';

const maxStandingBytes = 128;
const zero = 48;

const bytes = Buffer.allocUnsafe((limits.batchItems + 1) * maxStandingBytes);
let end = 0;

/** Only for text that is ours, and ASCII. An id counts, as it has been parsed or formatted as one. */
function put(text: string): void {
  const start = end;
  for (let index = 0; index < text.length; index++) bytes[start + index] = text.charCodeAt(index);
  end = start + text.length;
}

function putWhole(value: number): void {
  let last = end;
  for (let rest = value; rest >= 10; rest = (rest / 10) | 0) last++;
  for (let at = last, rest = value; at >= end; at--, rest = (rest / 10) | 0) bytes[at] = zero + (rest % 10);
  end = last + 1;
}

/** A label, and a number with at most four decimals. Damaged counters can make it negative. */
function putField(label: string, value: number | null): void {
  put(label);
  if (value === null || !(value >= 0 && value < 2 ** 31)) {
    put(JSON.stringify(value));
    return;
  }
  const whole = value | 0;
  putWhole(whole);
  if (whole === value) return;
  put('.');
  for (let rest = Math.round((value - whole) * 10_000) | 0; rest > 0; rest = (rest % 1000) * 10) {
    bytes[end++] = zero + ((rest / 1000) | 0);
  }
}

function putStanding({ id, rating, rank, ties, total, percentile }: Standing): void {
  put('{"id":"');
  put(id as string);
  putField('","rating":', rating);
  putField(',"rank":', rank);
  putField(',"ties":', ties);
  putField(',"total":', total);
  putField(',"percentile":', percentile);
  put('}');
}

function take(): string {
  const text = bytes.toString('latin1', 0, end);
  end = 0;
  return text;
}

export function standingJson(standing: Standing): string {
  putStanding(standing);
  return take();
}

export function standingsJson({ items, missing }: { items: Standing[]; missing: string[] }): string {
  put('{"items":[');
  for (const standing of items) {
    putStanding(standing);
    put(',');
  }
  if (items.length > 0) end--;
  if (missing.length > 0) return `${take()}],"missing":${JSON.stringify(missing)}}`;
  put('],"missing":[]}');
  return take();
}

export function voteReplyJson({ id, rating, previousRating, average, votes, rank }: VoteReply): string {
  put('{"id":"');
  put(id);
  putField('","rating":', rating);
  putField(',"previousRating":', previousRating);
  putField(',"average":', average);
  putField(',"votes":', votes);
  putField(',"rank":', rank);
  put('}');
  return take();
}
