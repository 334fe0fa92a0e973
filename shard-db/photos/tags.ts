import type { PhotoId } from '../../core/photo-id.ts';
import type { FeedPosition } from '../../core/positions.ts';
import type { SlotRange } from '../../core/slot-map.ts';
import type { SortedIds } from '../../core/sorted-ids.ts';
import { numberArray } from '../../postgres/arrays.ts';
import { toMultirange, toRange } from '../../postgres/slot-ranges.ts';
import type { OwnedRange, Shard } from '../topology/shard.ts';

/** The fact that a photo has a tag, which is stored in the tag's slot. */
export interface TagEntry {
  readonly slot: number;
  readonly tag: string;
  readonly photo: PhotoId;
}

/**
 * The photos that have a tag and have only just been added, others that have it, and those that have lost it.
 * Their ids are in decimal, since spelling one anew for each of its tags would take longer than all the rest.
 */
export interface TagChanges extends Record<'fresh' | 'kept' | 'gone', string[]> {
  readonly slot: number;
  readonly tag: string;
}

/** Returns the shard's ranges, with their checkpoints as they now are. */
export function applyTagEntries(
  { database }: Shard,
  followed: readonly SlotRange[],
  after: FeedPosition,
  through: FeedPosition,
  changes: readonly TagChanges[],
): Promise<OwnedRange[]> {
  const tags = changes.map(({ slot, tag, fresh, kept, gone }) => ({
    slot,
    tag,
    fresh: `{${fresh}}`,
    kept: `{${kept}}`,
    gone: `{${gone}}`,
  }));
  return database.value(
    'apply_tag_entries',
    toMultirange(followed),
    after.batch,
    through.batch,
    through.token,
    JSON.stringify(tags),
  );
}

export function readHiddenWithTags(
  { database }: Shard,
  slots: readonly SlotRange[],
  tags: readonly string[],
  take: number,
): Promise<PhotoId[]> {
  return database.slowLane.value('hidden_with_tags', toMultirange(slots), tags, take);
}

/** A little more than one call of `retag_photos` changes. */
const photosPerRetag = 500;

/** `tagged`, if given, has every photo with the tag. */
export function retagPhotos(
  { database }: Shard,
  slots: SlotRange,
  after: PhotoId,
  tag: string,
  into?: string,
  tagged?: SortedIds,
): Promise<{ photos: number; last: PhotoId | null }> {
  const among = tagged?.within(slots, after, photosPerRetag);
  const through = among?.[photosPerRetag - 1];
  return database.write(
    'retag_photos',
    toRange(slots),
    after,
    tag,
    into,
    among && numberArray(among),
    through,
  );
}

/** Entries as three array parameters. */
export function entryColumns(entries: readonly TagEntry[]): unknown[] {
  return [
    numberArray(entries.map(({ slot }) => slot)),
    entries.map(({ tag }) => tag),
    numberArray(entries.map(({ photo }) => photo)),
  ];
}
