import type { Cluster } from '../../../cluster/cluster.ts';
import type { Checkpoint } from '../../../core/marks.ts';
import { readProgress } from '../../../index-db/feed.ts';
import { applyRatingCommands } from '../../../index-db/ranking.ts';
import { readOutbox } from '../../../shard-db/outbox.ts';
import type { Shard } from '../../../shard-db/shard.ts';

const changesPerSpan = 2000;

/**
 * Returns once the index database has a shard's outbox up to `position`. It relays those rows itself, which is
 * harmless, because the relay may be in another process, resting between two batches.
 */
export async function drainOutbox(
  { index, signals }: Cluster,
  shard: Shard,
  position: number,
): Promise<void> {
  while (true) {
    const checkpoint = (await readProgress(index)).checkpoints[shard.id] as Checkpoint;
    const span = checkpoint.position < position && (await readOutbox(shard, checkpoint, changesPerSpan));
    if (!span) return;
    const batch = await applyRatingCommands(index, shard.id, checkpoint, span);
    if (!batch) continue;
    signals.send('feed', batch);
    if (span.position >= position) return;
  }
}
