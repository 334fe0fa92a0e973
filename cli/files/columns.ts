import { Problem } from '../../core/problem.ts';

/** The columns of one kind of file. */
export interface Layout {
  readonly columns: readonly string[];
  /** A file needs one column of each group. */
  readonly required: readonly (readonly string[])[];
  /** Columns that an export writes for other readers, and that import passes over in silence. */
  readonly derived?: readonly string[];
}

/** Header names match in any letter case, and whatever blanks surround them. */
export function foldName(name: string): string {
  return name.trim().toLowerCase().normalize('NFC');
}

/** Matches the names in a file to a layout's columns, following `--column`. */
export class Columns {
  readonly layout: Layout;
  /** For each column, the name that `--column` gave it. An empty name means that it is not to be read. */
  readonly #sources: readonly (string | undefined)[];
  /** The columns that were found under the name that `--column` gave them. */
  readonly renamed = new Set<string>();
  readonly ignored = new Set<string>();

  constructor(layout: Layout, sources: ReadonlyMap<string, string> = new Map()) {
    this.layout = layout;
    this.#sources = layout.columns.map((column) => sources.get(column));
  }

  /** What the file calls a column, for messages. */
  label(column: string): string {
    return (this.renamed.has(column) && this.#sources[this.layout.columns.indexOf(column)]) || column;
  }

  /** For each column, its place among `names`, or -1. */
  find(names: readonly string[]): number[] {
    const folded = names.map(foldName);
    const given = this.#sources.map((source) => (source ? folded.indexOf(foldName(source)) : -1));
    return this.layout.columns.map((column, index) => {
      if (given[index] !== -1 || this.#sources[index] === '') return given[index] as number;
      // With `--column voter=user`, the file's `user` is the voter, and not also the photo's owner.
      const place = folded.indexOf(column);
      return given.includes(place) ? -1 : place;
    });
  }

  /** Like `find`, for the names that rows will be read by: refuses those that leave a column missing or in doubt. */
  adopt(names: readonly string[]): number[] {
    const { columns, required, derived = [] } = this.layout;
    const places = this.find(names);
    const missing = required.find((group) => group.every((column) => places[columns.indexOf(column)] === -1));
    if (missing) throw this.#missing(missing[0] as string, names);
    const folded = names.map(foldName);
    folded.forEach((name, place) => {
      if (places.includes(place)) {
        if (folded.includes(name, place + 1)) throw new Problem('invalid', `two columns are named ${name}.`);
      } else if (name !== '' && !derived.includes(name) && this.ignored.size < 100) {
        this.ignored.add((names[place] as string).trim());
      }
    });
    columns.forEach((column, index) => {
      const source = this.#sources[index];
      if (source && folded.includes(foldName(source))) this.renamed.add(column);
    });
    return places;
  }

  #missing(column: string, names: readonly string[]): Problem {
    const wanted = this.#sources[this.layout.columns.indexOf(column)] || column;
    return new Problem(
      'invalid',
      `there is no column ${wanted} among ${JSON.stringify(names.join(', ').slice(0, 200))}. ` +
        `Pass --column ${column}=NAME if it has another name, or --header if the file has no header.`,
    );
  }
}
