import { grown } from '../structures/grown.ts';
import type { Row } from '../structures/row-index.ts';

/** One piece of the queue's memory. Its records lie end to end, from the word `start` up to `end`. */
interface Segment {
  readonly number: number;
  readonly words: Int32Array;
  readonly text: Buffer;
  start: number;
  end: number;
}

/** A record is these words, then its numbers, and then its text in UTF-8. */
const head = { row: 0, numbers: 1, textBytes: 2, words: 3 } as const;
const removed = -1;
const segmentWords = 2 ** 16;
/** A longer one could leave much of a segment unused. */
const maxTextBytes = 64 * 1024;

/**
 * Some whole numbers and a text for each of some rows, packed outside the heap. Records join at the back, and room is
 * regained only at the front, so there is no free list and nothing to compact.
 */
export class RecordQueue {
  /** By number. None has the number 0. */
  readonly #segments = new Map<number, Segment>();
  /** Oldest first. */
  readonly #queue: Segment[] = [];
  /** For each row, its segment's number times `segmentWords`, plus its first word. 0 if it has no record. */
  #places = new Uint32Array();
  #words = 0;
  #size = 0;

  /** With the removed records that have yet to reach the front. */
  get bytes(): number {
    return 4 * this.#words;
  }

  /** How many rows have a record. */
  get size(): number {
    return this.#size;
  }

  has(row: Row): boolean {
    return Boolean(this.#places[row]);
  }

  /** Calls `use` on the record of a row, if it has one. Its numbers start at `words[at]`, and may be changed there. */
  open<Result>(row: Row, use: (words: Int32Array, at: number, count: number) => Result): Result | undefined {
    if (!this.has(row)) return undefined;
    const { words } = this.#segmentOf(row);
    const at = this.#wordOf(row);
    return use(words, at + head.words, words[at + head.numbers] as number);
  }

  /** The text of a row that has a record. */
  text(row: Row): string {
    const { words, text } = this.#segmentOf(row);
    const at = this.#wordOf(row);
    const start = 4 * (at + head.words + (words[at + head.numbers] as number));
    return text.toString(undefined, start, start + (words[at + head.textBytes] as number));
  }

  /** Replaces a row's record. One with a very long text is not kept. */
  push(row: Row, numbers: readonly number[], text: string): void {
    this.remove(row);
    const textBytes = Buffer.byteLength(text);
    if (textBytes > maxTextBytes) return;
    const segment = this.#append(row, wordsFor(numbers.length, textBytes));
    this.#size++;
    const at = this.#wordOf(row);
    segment.words.set([row, numbers.length, textBytes, ...numbers], at);
    segment.text.write(text, 4 * (at + head.words + numbers.length));
  }

  /** Overwrites a row's record, so that nothing of an erased user lingers. */
  remove(row: Row): void {
    if (!this.has(row)) return;
    blank(this.#segmentOf(row), this.#wordOf(row));
    this.#forget(row);
  }

  /** Takes the oldest record from the front. If `keeps` its row, it joins the back again. Returns whether it did. */
  shift(keeps: (row: Row) => boolean): boolean {
    const segment = this.#queue[0] as Segment;
    const { words, start } = segment;
    const row = words[start + head.row] as Row;
    const size = sizeAt(segment, start);
    const isKept = row !== removed && keeps(row);
    if (isKept) this.#append(row, size).words.set(words.subarray(start, start + size), this.#wordOf(row));
    else if (row !== removed) this.#forget(row);
    blank(segment, start);
    segment.start += size;
    this.#words -= size;
    if (segment.start === segment.end) this.#segments.delete((this.#queue.shift() as Segment).number);
    return isKept;
  }

  #forget(row: Row): void {
    this.#places[row] = 0;
    this.#size--;
  }

  #append(row: Row, size: number): Segment {
    let segment = this.#queue.at(-1);
    if (!segment || segment.end + size > segmentWords) {
      const words = new Int32Array(segmentWords);
      const number = ((segment?.number ?? 0) % (2 ** 32 / segmentWords - 1)) + 1;
      segment = { number, words, text: Buffer.from(words.buffer), start: 0, end: 0 };
      this.#segments.set(number, segment);
      this.#queue.push(segment);
    }
    this.#places = grown(this.#places, row + 1);
    this.#places[row] = segment.number * segmentWords + segment.end;
    segment.end += size;
    this.#words += size;
    return segment;
  }

  #segmentOf(row: Row): Segment {
    return this.#segments.get(Math.floor((this.#places[row] as number) / segmentWords)) as Segment;
  }

  #wordOf(row: Row): number {
    return (this.#places[row] as number) % segmentWords;
  }
}

function wordsFor(numbers: number, textBytes: number): number {
  return head.words + numbers + Math.ceil(textBytes / 4);
}

function sizeAt({ words }: Segment, at: number): number {
  return wordsFor(words[at + head.numbers] as number, words[at + head.textBytes] as number);
}

function blank(segment: Segment, at: number): void {
  segment.words.fill(0, at + head.words, at + sizeAt(segment, at));
  segment.words[at + head.row] = removed;
}
