import type { PhotoId } from '../core/photo-id.ts';
import type { Rating } from '../core/rating.ts';
import type { SlotRange } from '../core/slot-map.ts';
import { numberArray } from '../postgres/number-array.ts';
import { toMultirange, toRange } from '../postgres/slot-ranges.ts';
import { type BoardEntry, entryColumns } from './boards.ts';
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

/** Sums of 32-bit hashes for the photos of one slot: of which boards they are on, and of all that their entries hold. */
export type SlotChecksums = readonly [slot: number, members: number, entries: number];

type CheckedBoard = readonly [slot: number, tag: string, countersAgree: boolean];

type TaggedPhoto = readonly [id: PhotoId, rating: Rating | null, addedMs: number, tags: readonly string[]];

export function checksumTaggedPhotos(
  { database }: Shard,
  slots: SlotRange,
  after: PhotoId,
  take: number,
): Promise<{ checksums: SlotChecksums[]; next: PhotoId | null }> {
  return database.value('checksum_tagged_photos', toRange(slots), after, take);
}

export function checksumBoards(
  { database }: Shard,
  slots: SlotRange,
  maxEntries: number,
): Promise<{ checksums: SlotChecksums[]; boards: CheckedBoard[]; next: number }> {
  return database.value('checksum_boards', toRange(slots), maxEntries);
}

export function scanTaggedPhotos(
  { database }: Shard,
  slots: readonly SlotRange[],
  after: PhotoId,
  take: number,
): Promise<{ photos: TaggedPhoto[]; next: PhotoId | null }> {
  return database.value('scan_tagged_photos', toMultirange(slots), after, take);
}

export function scanTagEntries(
  { database }: Shard,
  slots: SlotRange,
  after: Omit<EntryKey, 'slot'>,
  take: number,
  photoSlots: readonly SlotRange[] | undefined,
): Promise<{ boards: { slot: number; tag: string; photos: PhotoId[] }[]; last: EntryKey | null }> {
  const wanted = photoSlots ? toMultirange(photoSlots) : null;
  return database.value('scan_tag_entries', toRange(slots), after.tag, after.photo, take, wanted);
}

export function boardsHold({ database }: Shard, entries: readonly BoardEntry[]): Promise<boolean[]> {
  return database.value('boards_hold', ...entryColumns(entries));
}

export function photosBelong({ database }: Shard, keys: readonly EntryKey[]): Promise<boolean[]> {
  return database.value(
    'photos_belong',
    numberArray(keys.map(({ photo }) => photo)),
    keys.map(({ tag }) => tag),
  );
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
