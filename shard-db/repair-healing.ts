import type { Checkpoint, FeedMark } from '../core/marks.ts';
import type { SlotRange } from '../core/slot-map.ts';
import { toMultirange } from '../postgres/slot-ranges.ts';
import type { OwnedRange, Shard } from './shard.ts';

/** All that an index needs to know of a shard. The checkpoint is its outbox's head. */
export interface ShardDescription extends Checkpoint {
  readonly clusterId: string;
  readonly id: number;
  readonly name: string;
  readonly ranges: readonly OwnedRange[];
  /** Slots that it promised away in a move that has not ended. It still has their rows. */
  readonly released: readonly SlotRange[];
  readonly rules: { readonly version: number };
}

/** Null for a database that has not joined a cluster. */
export function describeShard({ database }: Pick<Shard, 'database'>): Promise<ShardDescription | null> {
  return database.value('describe_shard');
}

export function resetBoards({ database }: Shard, stale: FeedMark, to: FeedMark): Promise<void> {
  return database.value('reset_boards', stale.batch, stale.token, to.batch, to.token);
}

export function adoptMap(
  { database }: Shard,
  { lost, gained }: Readonly<Record<'lost' | 'gained', readonly SlotRange[]>>,
  epoch: number,
  boards: FeedMark,
): Promise<void> {
  const slots = [toMultirange(lost), toMultirange(gained)];
  return database.value('adopt_map', ...slots, epoch, boards.batch, boards.token);
}
