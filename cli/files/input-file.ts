import { statSync } from 'node:fs';
import { badRow, type Origin, type RowSource } from '../../cluster/files/origin.ts';
import { limits } from '../../core/limits.ts';
import { orProblem, Problem } from '../../core/problem.ts';
import type { Columns } from './columns.ts';
import { readCsvHead } from './csv-head.ts';
import { CsvReader } from './csv-reader.ts';
import { JsonLinesReader } from './json-lines-reader.ts';
import { nameOfFile, readText, Unreadable } from './read-text.ts';
import type { RejectsFile } from './rejects-file.ts';
import { type Cells, checkRowLength, countLineEnds, type RowReader, type RowSink } from './row.ts';

export interface InputOptions {
  readonly encoding?: string | undefined;
  /** The names of the columns, for a CSV file that has no header. */
  readonly header?: readonly string[] | undefined;
  /** Takes the bad rows. Without it, the first one stops the import. */
  readonly rejects?: RejectsFile | undefined;
  /** Hears what the user should know of how the file was read. */
  readonly note: (message: string) => void;
}

/** Enough text to find the header in, since that is a row like any other. */
const headLength = limits.lineBytes + 1;

/** A CSV or JSON Lines file, read once as a stream of checked rows. */
export class InputFile<Row> implements RowSource<Row> {
  readonly name: string;
  readonly bytes: number | undefined;
  readonly keepsRejects: boolean;
  rejected = 0;
  readonly #path: string;
  readonly #columns: Columns;
  readonly #parse: (cells: Cells) => Row;
  readonly #options: InputOptions;
  #reader: RowReader | undefined;

  constructor(path: string, columns: Columns, parse: (cells: Cells) => Row, options: InputOptions) {
    this.name = nameOfFile(path);
    this.bytes = (path !== '-' && statSync(path, { throwIfNoEntry: false })?.size) || undefined;
    this.keepsRejects = options.rejects !== undefined;
    this.#path = path;
    this.#columns = columns;
    this.#parse = parse;
    this.#options = options;
  }

  async read(take: (row: Row, origin: Origin) => void, onBytes?: (count: number) => void): Promise<void> {
    const sink: RowSink = {
      accept: (cells, origin) => {
        const row = orProblem(() => this.#parse(cells));
        if (row instanceof Problem) this.reject(origin, row.message);
        else take(row, origin);
      },
      reject: (origin, cause) => this.reject(origin, cause),
    };
    let rest = '';
    try {
      const text = readText(this.#path, { encoding: this.#options.encoding, onBytes });
      for await (const chunk of text) {
        rest += chunk;
        if (!this.#reader && rest.length < headLength) continue;
        rest = this.#feed(rest, false, sink);
        checkRowLength(rest);
      }
      this.#feed(rest, true, sink);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      const ahead = error.textAhead === undefined ? 0 : countLineEnds(rest + error.textAhead);
      throw badRow(this.name, (this.#reader?.line ?? 1) + ahead, error.message);
    }
    const { ignored } = this.#columns;
    if (ignored.size > 0) this.#options.note(`${this.name}: ignored the columns ${quoted(ignored)}.`);
  }

  reject(origin: Origin, cause: string): void {
    const { rejects } = this.#options;
    if (!rejects)
      throw badRow(this.name, origin.line, `${cause} To set such rows aside, pass --rejects FILE.`);
    const reader = this.#reader as RowReader;
    this.rejected++;
    rejects.write(reader.rejectsHeader, reader.formatRejected(origin, cause));
  }

  /** Reads the whole rows in `text`, and returns the rest. The first text decides the format. */
  #feed(text: string, atEnd: boolean, sink: RowSink): string {
    if (this.#reader) return this.#reader.read(text, atEnd);
    const { reader, skip } = this.#open(text, sink);
    this.#reader = reader;
    return reader.read(text.slice(skip), atEnd);
  }

  #open(start: string, sink: RowSink): { reader: RowReader; skip: number } {
    const refuse = (cause: string) => new Problem('invalid', `${this.name} ${cause}`);
    if (start.trim() === '') throw refuse('is empty. Check the program that wrote it.');
    if (start.startsWith('ï»¿')) throw refuse('is marked as UTF-8. Leave out --encoding.');
    if (/^(\uFFFE|.\0.\0|\0.\0.)/s.test(start)) {
      throw refuse(`looks like UTF-16. Pass --encoding ${start[1] === '\0' ? 'utf-16le' : 'utf-16be'}.`);
    }
    if (/^\s*\[\s*[{\]]/.test(start)) {
      throw refuse(`is one JSON array. Put one object on each line, as jq -c '.[]' does.`);
    }
    if (/^\s*\{\s*["}]/.test(start)) return { reader: new JsonLinesReader(this.#columns, sink), skip: 0 };
    const head = readCsvHead(start, this.#columns, this.#options.header);
    checkRowLength(start.slice(0, head.length));
    const reader = orProblem(() => new CsvReader(head, this.#columns, sink));
    if (reader instanceof Problem) throw badRow(this.name, head.lines || 1, reader.message);
    if (head.titles.length > 0)
      this.#options.note(`${this.name}: skipped ${quoted(head.titles)} above the header.`);
    return { reader, skip: head.length };
  }
}

function quoted(texts: Iterable<string>): string {
  return Array.from(texts, (text) => JSON.stringify(text.trim().slice(0, 60))).join(', ');
}
