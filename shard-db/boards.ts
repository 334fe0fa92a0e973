import type { PackedCounters } from '../core/counters.ts';
import { slotOf } from '../core/hash.ts';
import type { FeedMark } from '../core/marks.ts';
import type { PhotoId } from '../core/photo-id.ts';
import { movedAway, type Problem } from '../core/problem.ts';
import type { Rating } from '../core/rating.ts';
import type { SlotRange } from '../core/slot-map.ts';
import type { ListName, SortKey } from '../core/sort-key.ts';
import { numberArray } from '../postgres/number-array.ts';
import { toMultirange } from '../postgres/slot-ranges.ts';
import type { RatingsPage } from './photos.ts';
import type { OwnedRange, Shard } from './shard.ts';

/** A keyset read of a tag's list or, with no tag, of the shard's own photos in `slots`. */
export interface Scan {
  readonly slots: readonly SlotRange[];
  readonly tag: string | undefined;
  readonly list: ListName;
  readonly after: SortKey;
  readonly skip: number;
  readonly take: number;
  /** In a ranking, also reads this many keys before `after`. */
  readonly back?: number;
}

/** A photo's state on a tag's board. With a null time, it is not on the board. */
export interface BoardEntry {
  readonly slot: number;
  readonly tag: string;
  readonly photo: PhotoId;
  readonly rating: Rating | null;
  readonly addedMs: number | null;
}

export interface StoredBoard extends PackedCounters {
  readonly entries: readonly (readonly [PhotoId, Rating | null])[];
}

export async function scanLists(
  { database }: Shard,
  scans: readonly Scan[],
): Promise<(SortKey[] | Problem)[]> {
  const requests = scans.map((scan) => ({ ...scan, slots: toMultirange(scan.slots) }));
  const results = await database.value<(SortKey[] | null)[]>('scan_lists', JSON.stringify(requests));
  return results.map((keys) => keys ?? movedAway());
}

export function readBoard(
  { database }: Shard,
  tag: string,
  photos: readonly PhotoId[],
): Promise<StoredBoard> {
  return database.slowLane.value('read_board', slotOf(tag), tag, photos);
}

export function readBoardRatings(
  { database }: Shard,
  tag: string,
  after: PhotoId,
  take: number,
): Promise<RatingsPage & { readonly batch: number }> {
  return database.value('read_board_ratings', slotOf(tag), tag, after, take);
}

/** Returns the shard's ranges, with their checkpoints as they now are. */
export function applyBoardEntries(
  { database }: Shard,
  followed: readonly SlotRange[],
  after: FeedMark,
  through: FeedMark,
  entries: readonly BoardEntry[],
): Promise<OwnedRange[]> {
  return database.value(
    'apply_board_entries',
    toMultirange(followed),
    after.batch,
    through.batch,
    through.token,
    ...entryColumns(entries),
  );
}

/** Entries as five array parameters. */
export function entryColumns(entries: readonly BoardEntry[]): unknown[] {
  return [
    numberArray(entries.map(({ slot }) => slot)),
    entries.map(({ tag }) => tag),
    numberArray(entries.map(({ photo }) => photo)),
    numberArray(entries.map(({ rating }) => rating)),
    numberArray(entries.map(({ addedMs }) => addedMs)),
  ];
}
