import type { SlotRange } from '../core/slot-map.ts';

/** A range of slots as an `int4range`. */
export function toRange({ from, to }: SlotRange): string {
  return `[${from},${to})`;
}

/** Ranges of slots as an `int4multirange`. */
export function toMultirange(ranges: readonly SlotRange[]): string {
  return `{${ranges.map(toRange).join(',')}}`;
}
