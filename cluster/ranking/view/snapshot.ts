import type { Photo } from '../../../core/photo.ts';
import type { PhotoId } from '../../../core/photo-id.ts';
import type { PhotoTable, SavedRow } from '../structures/photo-table.ts';
import type { Row } from '../structures/row-index.ts';
import type { RowSet } from '../structures/row-set.ts';

/**
 * An undo log, by which a long scan sees one moment although it pauses for votes. Before each turn of the scan, the photo
 * table and the tags' sets are put back as they were, and after it they are brought forward again.
 */
export class Snapshot {
  readonly takenAtMs: number = performance.now();
  /** The cached documents that have changed since, as they were. */
  readonly documents: Map<PhotoId, Photo | undefined> = new Map();
  readonly #rows = new Map<Row, SavedRow>();
  readonly #toggles: (readonly [RowSet, Row])[] = [];

  get isCurrent(): boolean {
    return this.#rows.size === 0;
  }

  /** Notes what a row held before a change. */
  noteRow(row: Row, before: Readonly<SavedRow>): void {
    if (!this.#rows.has(row)) this.#rows.set(row, [...before]);
  }

  noteToggle(set: RowSet, row: Row): void {
    this.#toggles.push([set, row]);
  }

  /** Goes from the present to its moment, or back. */
  swap(table: PhotoTable): void {
    this.#rows.forEach((saved, row) => void table.swap(row, saved));
    for (const [set, row] of this.#toggles) set.toggle(row);
  }
}
