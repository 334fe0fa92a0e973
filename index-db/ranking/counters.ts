import type { PackedCounters } from '../../core/counters.ts';
import type { PhotoId } from '../../core/photo-id.ts';
import type { OutboxPosition, Span } from '../../core/positions.ts';
import type { Rating } from '../../core/rating.ts';
import type { Database } from '../../postgres/database.ts';
import type { FeedProgress, StoredBatch } from '../feed/batches.ts';
import type { RatingCommands } from './rating-commands.ts';

/** The source whose commands are a rebuild's corrections. Every other source is a shard. */
export const rebuildSource = 0;

/** The feed batch that a span became, and the lowest rating that the top table took afterwards. */
interface Applied {
  readonly batch: StoredBatch;
  readonly reach: Rating;
}

/** Returns undefined if `after` was not the source's checkpoint, or if the commands' reach was too high. */
export async function applyRatingCommands(
  index: Database,
  source: number,
  after: OutboxPosition,
  { position, token, changes }: Span,
  commands: RatingCommands,
): Promise<Applied | undefined> {
  const applied = await index.value<{ header: StoredBatch['header']; reach: Rating } | null>(
    'apply_rating_commands',
    source,
    after.position,
    after.token,
    position,
    token,
    changes,
    ...commands.values,
  );
  return applied ? { batch: { header: applied.header, body: changes }, reach: applied.reach } : undefined;
}

export function readCounters(index: Database): Promise<PackedCounters & { readonly progress: FeedProgress }> {
  return index.value('read_counters');
}

/** The highest id that the index has seen in each of these slots, or in every slot, if it has seen any. */
export function readLastIds(index: Database, slots?: readonly number[]): Promise<PhotoId[]> {
  return index.value('read_last_ids', slots);
}
