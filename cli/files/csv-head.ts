import Papa from 'papaparse';
import type { Columns } from './columns.ts';

/** What the start of a CSV file says about the rest. */
export interface CsvHead {
  readonly delimiter: string;
  /** A CR before an LF is trimmed like any other blank, so that files with both kinds of line end read well. */
  readonly newline: '\n' | '\r';
  readonly names: readonly string[];
  /** The lines above the first row of data, and the characters that they take. */
  readonly lines: number;
  readonly length: number;
  /** The lines above the header that are not empty. */
  readonly titles: readonly string[];
}

const delimitersToGuess = [',', ';', '\t', '|'];
const linesSearched = 50;

/** Finds the header, which may lie below a title or Excel's `sep=` line, unless `header` stands in for it. */
export function readCsvHead(text: string, columns: Columns, header?: readonly string[]): CsvHead {
  const newline = Papa.parse(text, { preview: 1 }).meta.linebreak === '\r' ? '\r' : '\n';
  const lines = text.split(newline, linesSearched);
  const declared = /^"?sep=(.)"?\s*$/i.exec(lines[0] as string)?.[1];
  const first = declared ? 1 : 0;
  const candidates = lines.slice(first).map((line) => splitLine(line, declared));
  const above = (count: number) => ({
    newline: newline as CsvHead['newline'],
    lines: count,
    length: lines.slice(0, count).reduce((sum, line) => sum + line.length + 1, 0),
  });
  if (header) {
    const delimiter = declared ?? delimiterGiving(header.length, lines.join(newline));
    return { ...above(first), delimiter, names: header, titles: [] };
  }
  // The line that names the most columns, since a line of export details may well hold the word "key".
  const scores = candidates.map(({ names }) =>
    names.some(Boolean) ? columns.find(names).filter((place) => place >= 0).length : -1,
  );
  const best = scores.indexOf(Math.max(...scores));
  const titles = lines.slice(first, first + best).filter((_, index) => scores[index] !== -1);
  return { ...above(first + best + 1), delimiter: ',', names: [], ...candidates[best], titles };
}

function splitLine(line: string, delimiter = ''): Pick<CsvHead, 'delimiter' | 'names'> {
  const { data, meta } = Papa.parse<string[]>(line.replace(/^\n|\r$/g, ''), { delimiter, delimitersToGuess });
  const [names = []] = data;
  return { delimiter: meta.delimiter, names: names.map((name) => name.trim().replace(/^"(.*)"$/, '$1')) };
}

/** With no header to go by, decimal commas can pass for separators, so the number of columns decides. */
function delimiterGiving(width: number, text: string): string {
  const options = { preview: linesSearched, skipEmptyLines: 'greedy' } as const;
  const fitting = delimitersToGuess.toReversed().map((delimiter) => ({
    delimiter,
    rows: Papa.parse<string[]>(text, { ...options, delimiter }).data.filter((row) => row.length === width)
      .length,
  }));
  const best = fitting.reduce((one, other) => (other.rows > one.rows ? other : one));
  return best.rows > 0 && width > 1
    ? best.delimiter
    : Papa.parse(text, { ...options, delimitersToGuess }).meta.delimiter;
}
