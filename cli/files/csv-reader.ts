import Papa from 'papaparse';
import type { Origin } from '../../cluster/files/origin.ts';
import { type Columns, foldName } from './columns.ts';
import type { CsvHead } from './csv-head.ts';
import { Unreadable } from './read-text.ts';
import { checkRowLength, countLineEnds, type RowReader, type RowSink } from './row.ts';

/** Text that an export has put an apostrophe before, so that no spreadsheet runs it. See `spreadsheet_text` in SQL. */
const guarded = /^'[' ]*[-=+@\t\r\n＝＋－＠]/;
const innerLineEnd = /\n.|\r[^\n]/s;
const hiddenQuote = 'a quote after a blank does not close on its line. Take out the blank, or close it.';

/**
 * Reads the rows below a CSV header. Blanks around a cell are dropped unless they are inside its quotes.
 * An empty cell is null, and `""` is empty text, as in PostgreSQL, unless the row quotes every cell.
 */
export class CsvReader implements RowReader {
  line: number;
  readonly rejectsHeader: string;
  readonly #head: CsvHead;
  readonly #places: readonly number[];
  /** The columns up to the last one that has a name. */
  readonly #width: number;
  readonly #sink: RowSink;
  /** Matches each quoted cell whole, so that nothing inside one is taken for the start of another. */
  readonly #blanksBeforeQuote: RegExp;

  constructor(head: CsvHead, columns: Columns, sink: RowSink) {
    this.#head = head;
    this.#places = columns.adopt(head.names);
    this.#width = head.names.findLastIndex(Boolean) + 1;
    this.#sink = sink;
    const separator = `\\u${head.delimiter.charCodeAt(0).toString(16).padStart(4, '0')}`;
    this.#blanksBeforeQuote = new RegExp(`(?<=^|${separator})[^\\S\\r\\n${separator}]*((?:"[^"]*")+)`, 'g');
    this.line = head.lines + 1;
    this.rejectsHeader = `${this.#format(['rejected_line', 'rejected_because', ...head.names])}\n`;
  }

  read(text: string, atEnd: boolean): string {
    const { delimiter, newline } = this.#head;
    const hasQuotes = text.includes('"');
    let start = 0;
    const step = ({ data, errors, meta }: Papa.ParseStepResult<string[][]>): void => {
      const row = text.slice(start, meta.cursor);
      start = meta.cursor;
      checkRowLength(row);
      const cells = data[0] as string[];
      const lineEnds = hasQuotes && innerLineEnd.test(row) ? countLineEnds(row) : 1;
      const origin = { line: this.line, text: row };
      const tidied = errors.length === 0 && (hasQuotes ? this.#tidyQuoted(cells, row) : cells.map(tidy));
      if (tidied) this.#take(tidied, origin);
      else if (lineEnds === 1)
        this.#sink.reject(origin, 'a quote is out of place. Inside quotes, write "" for one.');
      else throw new Unreadable('a quote is never closed, so the rows after it cannot be told apart.');
      this.line += lineEnds;
    };
    // A last row with no line end gets one, so that it is read as every other is.
    if (atEnd) text += newline;
    new Papa.Parser({ delimiter, newline, step, fastMode: false }).parse(text, 0, !atEnd);
    return text.slice(start);
  }

  formatRejected({ line, text }: Origin, cause: string): string {
    return `${this.#format([String(line), cause])}${this.#head.delimiter}${text.replace(/\r?\n?$/, '')}\n`;
  }

  #take(cells: (string | null)[], origin: Origin): void {
    if (!cells.some(Boolean) || this.#repeatsHeader(cells)) return;
    const width = this.#width;
    if (cells.length < width || (cells.length > width && cells.slice(width).some(Boolean))) {
      const hint =
        cells.length > width ? ` Put quotes around a cell that holds "${this.#head.delimiter}".` : '';
      this.#sink.reject(origin, `there are ${width} columns, but this row has ${cells.length}.${hint}`);
    } else {
      this.#sink.accept(
        this.#places.map((place) => (place < 0 ? undefined : cells[place])),
        origin,
      );
    }
  }

  /** Files that were joined end to end repeat their header. */
  #repeatsHeader(cells: readonly (string | null)[]): boolean {
    const { names } = this.#head;
    for (let place = 0; place < this.#width; place++) {
      const [cell, name] = [cells[place] ?? '', names[place] as string];
      if (cell.length !== name.length || foldName(cell) !== foldName(name)) return false;
    }
    return true;
  }

  /** The parser does not say which cells had quotes, so where that matters the row's text is walked beside them. */
  #tidyQuoted(cells: string[], row: string, mended = false): (string | null)[] | undefined {
    if (cells.every((cell) => cell !== '' && cell.trim() === cell)) return cells.map(unguard);
    const { delimiter } = this.#head;
    let at = 0;
    const quoted = cells.map((cell) => {
      const isQuoted = row[at] === '"';
      at = row.indexOf(delimiter, at + cell.length + (isQuoted ? cell.split('"').length + 1 : 0)) + 1;
      return isQuoted;
    });
    if (cells.some((cell, place) => !quoted[place] && /^\s+"/.test(cell))) {
      if (mended) throw new Unreadable(hiddenQuote);
      return this.#mend(row);
    }
    const empty = quoted.every(Boolean) ? null : '';
    return cells.map((cell, place) => (quoted[place] ? unguard(cell) || empty : tidy(cell)));
  }

  /** In `a, "b, c"` the blank hid the quote from the parser. Gives undefined if a quote is out of place. */
  #mend(row: string): (string | null)[] | undefined {
    const { delimiter, newline } = this.#head;
    const tight = row.replace(/^\n/, '').replace(this.#blanksBeforeQuote, '$1');
    const { data, errors } = Papa.parse<string[]>(tight, { delimiter, newline });
    // What follows the row's own line end is one more row, an empty one.
    if (errors.length === 0 && data.length === 2) return this.#tidyQuoted(data[0] as string[], tight, true);
    if (errors[0]?.code !== 'InvalidQuotes') throw new Unreadable(hiddenQuote);
    return undefined;
  }

  #format(cells: string[]): string {
    return Papa.unparse([cells], { delimiter: this.#head.delimiter, escapeFormulae: true });
  }
}

function tidy(cell: string): string | null {
  return unguard(cell.trim()) || null;
}

function unguard(cell: string): string {
  return cell[0] === "'" && guarded.test(cell) ? cell.slice(1) : cell;
}
