import { slotOf } from '../core/hash.ts';
import { type PackedPhoto, Photo } from '../core/photo.ts';
import type { PhotoId } from '../core/photo-id.ts';
import type { Rating } from '../core/rating.ts';
import { type SlotRange, singleSlot } from '../core/slot-map.ts';
import type { ListName, SortKey } from '../core/sort-key.ts';
import { numberArray } from '../postgres/number-array.ts';
import { toMultirange, toRange } from '../postgres/slot-ranges.ts';
import type { Shard } from './shard.ts';

export interface UserKey {
  readonly slot: number;
  readonly user: string;
  readonly key: string;
}

export interface UserSums {
  readonly photos: number;
  readonly votes: number;
  readonly average: Rating | null;
  readonly best: PhotoId | null;
}

/** Photos in id order, each with its rating: null for no votes, and 0 for a hidden photo. */
export interface RatingsPage {
  readonly photos: readonly PhotoId[];
  readonly ratings: readonly (Rating | null)[];
}

export async function readPhotos(
  { id, database }: Shard,
  ids: readonly PhotoId[],
): Promise<(Photo | undefined)[]> {
  const { position, photos } = await database.value<{ position: number; photos: (PackedPhoto | null)[] }>(
    'read_photos',
    numberArray(ids),
  );
  const moment = { shard: id, position };
  return photos.map((packed) => (packed ? new Photo(packed, moment) : undefined));
}

export function readRatings(
  { database }: Shard,
  slots: SlotRange,
  after: PhotoId,
  take: number,
): Promise<RatingsPage & { readonly position: number }> {
  return database.slowLane.value('read_ratings', toRange(slots), after, take);
}

export function findKeys({ database }: Shard, keys: readonly UserKey[]): Promise<(PhotoId | null)[]> {
  return database.value(
    'find_keys',
    toMultirange(keys.map(({ slot }) => singleSlot(slot))),
    keys.map(({ user }) => user),
    keys.map(({ key }) => key),
  );
}

export function findKey(
  { database }: Shard,
  slots: readonly SlotRange[],
  key: string,
  afterUser: string,
  withHidden: boolean,
  take: number,
): Promise<{ id: PhotoId; user: string }[]> {
  return database.rows('find_key', toMultirange(slots), key, afterUser, withHidden, take);
}

export function listUserPhotos(
  { database }: Shard,
  user: string,
  list: ListName,
  withHidden: boolean,
  after: SortKey,
  take: number,
): Promise<SortKey[]> {
  return database.slowLane.value('list_user_photos', slotOf(user), user, list, withHidden, after, take);
}

export async function sumUser({ database }: Shard, user: string, withHidden: boolean): Promise<UserSums> {
  const [sums] = await database.slowLane.rows<UserSums>('sum_user', slotOf(user), user, withHidden);
  return sums as UserSums;
}
