/** Where a scan of photos gets its rows. */
import type { PhotoTable } from '../structures/photo-table.ts';
import type { Row } from '../structures/row-index.ts';
import { RowSet } from '../structures/row-set.ts';
import type { Filter } from '../view/filter.ts';
import { blockSize, type Scan } from './scan.ts';
import type { Steps } from './turns.ts';

/** Rows that include all those that a filter passes. A number stands for every row below it. */
export type Rows = RowSet | Uint32Array | number;

/** Scans share it, as none pauses within a block. */
const block = new Uint32Array(blockSize);

/** The rows that pass a filter. Those of a set or a number come in order. */
export function scanRows(rows: Rows, filter: Filter): Scan {
  return (visit, sift) => visitRows(rows, filter, visit, sift);
}

function* visitRows(rows: Rows, filter: Filter, ...[visit, sift]: Parameters<Scan>): Steps {
  const size = typeof rows === 'number' ? rows : rows instanceof RowSet ? rows.size : rows.length;
  yield size * (1 + filter.setCount / 16);
  const most = Math.ceil(blockSize / (1 + filter.setCount / 16));
  // The first blocks are small, since there is nothing yet to sift them by.
  for (let next = 0, length = sift ? 64 : most; ; length *= 2) {
    length = Math.min(length, most);
    const count = fill(block.subarray(0, length), rows, next);
    next = rows instanceof RowSet ? (block[count - 1] as Row) + 1 : next + count;
    visit(block.subarray(0, filter.narrow(block, count, rows, sift)));
    if (count < length) return;
    yield 0;
  }
}

/** What `union` would cost. */
export function unionCost(sets: readonly RowSet[], rowCount: number): number {
  return sets.reduce((sum, { size }) => sum + Math.min(size, rowCount / 64), rowCount / 256);
}

export function* union(sets: readonly RowSet[], rowCount: number): Steps<RowSet> {
  yield unionCost(sets, rowCount);
  const all = RowSet.dense(rowCount);
  for (const set of sets) {
    all.addAll(set);
    yield 0;
  }
  return all;
}

export function* rowsOfIds(table: PhotoTable, lists: readonly Float64Array[]): Steps<RowSet> {
  const rows = yield* union([], table.rowCount);
  for (const ids of lists) {
    for (let at = 0; at < ids.length; at++) {
      if (at % blockSize === 0) yield blockSize;
      const row = table.rowOf(ids[at] as number);
      if (row >= 0 && !rows.has(row)) rows.toggle(row);
    }
  }
  return rows;
}

/** Fills `room` with rows from `next` on, which for an array is a place in it. Returns how many there were. */
export function fill(room: Uint32Array, rows: Rows, next: number): number {
  if (rows instanceof RowSet) return rows.copy(next, room);
  const count = Math.min(room.length, (typeof rows === 'number' ? rows : rows.length) - next);
  if (typeof rows === 'number') for (let at = 0; at < count; at++) room[at] = next + at;
  else room.set(rows.subarray(next, next + count));
  return count;
}
