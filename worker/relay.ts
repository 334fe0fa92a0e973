import type { Cluster } from '../cluster/cluster.ts';
import { healShard } from '../cluster/repair/healing.ts';
import { repeat } from '../cluster/repeat.ts';
import { Bell } from '../core/condition.ts';
import type { Checkpoint } from '../core/marks.ts';
import { isProblem, Problem } from '../core/problem.ts';
import { readProgress } from '../index-db/feed.ts';
import { applyRatingCommands } from '../index-db/ranking.ts';
import { readOutbox } from '../shard-db/outbox.ts';
import type { Shard } from '../shard-db/shard.ts';

const changesPerSpan = 2000;
/** The least time until the next call to the index database. A busy relay waits, to make fuller, cheaper batches. */
const paceMs = (changes: number): number => (changes > 1 ? 40 : 5);
/** How often an idle relay looks for the writes of other processes. */
const pollMs = 20;
/** How long an idle relay trusts the checkpoint that it remembers. */
const checkpointKeptMs = 1000;

/** Carries one shard's outbox to the index database, in order and exactly once, until `signal` aborts. */
export function relay(cluster: Cluster, shard: Shard, signal: AbortSignal): Promise<void> {
  const { index, signals, log } = cluster;
  const [written, hurried] = [new Bell(), new Bell()];
  signals.on('outbox', (id) => id === shard.id && written.ring(), signal);
  signals.on('hurry', written.ring, signal);
  signals.on('hurry', hurried.ring, signal);
  let known: { readonly checkpoint: Checkpoint; readonly atMs: number } | undefined;

  async function readCheckpoint(): Promise<Checkpoint> {
    const checkpoint = (await readProgress(index)).checkpoints[shard.id];
    if (!checkpoint) throw new Problem('conflict', `${shard.name} has left the cluster.`);
    return checkpoint;
  }

  return repeat(`The relay of ${shard.name}`, log, signal, async () => {
    const startMs = performance.now();
    const remembered = known && startMs < known.atMs + checkpointKeptMs ? known : undefined;
    const from = remembered ?? { checkpoint: await readCheckpoint(), atMs: startMs };
    known = undefined;

    const span = await readOutbox(shard, from.checkpoint, changesPerSpan).catch(async (error) => {
      if (!isProblem(error, 'rewound')) throw error;
      // Only a checkpoint that was just read proves a restore: another relay may have passed a remembered one.
      // Healing starts at once, because a restored shard is giving out photo ids for the second time.
      if (!remembered) await healShard(cluster, shard);
      return null;
    });
    if (span === null) return;
    if (span === undefined) {
      known = from;
      return written.sleep(pollMs, signal);
    }

    const batch = await applyRatingCommands(index, shard.id, from.checkpoint, span);
    if (!batch) return;
    known = { checkpoint: { position: span.position, token: span.token }, atMs: startMs };
    signals.send('feed', batch);
    if (span.size < changesPerSpan)
      await hurried.sleep(startMs + paceMs(span.size) - performance.now(), signal);
  });
}
