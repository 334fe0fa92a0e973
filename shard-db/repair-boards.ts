import type { Rating } from '../core/rating.ts';
import type { SlotRange } from '../core/slot-map.ts';
import { numberArray } from '../postgres/number-array.ts';
import { toRange } from '../postgres/slot-ranges.ts';
import type { BoardEntry } from './boards.ts';
import type { Shard } from './shard.ts';

export type EntryKey = Pick<BoardEntry, 'slot' | 'tag' | 'photo'>;
export type EntryValue = Pick<BoardEntry, 'rating' | 'addedMs'>;

export interface BoardRecount {
  /** How many counters were wrong. */
  readonly count: number;
  /** The first few, each with how many photos it lacked. */
  readonly examples: readonly { readonly tag: string; readonly rating: Rating; readonly photos: number }[];
  /** The slot to go on from. */
  readonly next: number;
}

export function scanTagEntries(
  { database }: Shard,
  slots: SlotRange,
  after: Omit<EntryKey, 'slot'>,
  take: number,
): Promise<BoardEntry[]> {
  return database.rows('scan_tag_entries', toRange(slots), after.tag, after.photo, take);
}

export function readTagEntries(
  { database }: Shard,
  keys: readonly EntryKey[],
): Promise<(EntryValue | null)[]> {
  return database.value(
    'read_tag_entries',
    numberArray(keys.map(({ slot }) => slot)),
    keys.map(({ tag }) => tag),
    numberArray(keys.map(({ photo }) => photo)),
  );
}

export function dropMisplacedEntries({ database }: Shard, slot: number, tag: string): Promise<void> {
  return database.value('drop_misplaced_entries', slot, tag);
}

export function recountBoards(
  { database }: Shard,
  slots: SlotRange,
  maxEntries: number,
  repairing: boolean,
): Promise<BoardRecount> {
  return database.value('recount_boards', toRange(slots), maxEntries, repairing);
}
