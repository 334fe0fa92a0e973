import { slotCount } from '../../core/hash.ts';
import type { PhotoId } from '../../core/photo-id.ts';
import type { TaskProgress } from '../../core/schemas/tasks.ts';
import { reratePhotos } from '../../shard-db/repair/checks.ts';
import { relayWaitMs } from '../feed/barrier.ts';
import { reporting } from '../tasks/reporting.ts';
import type { TaskHandler } from '../tasks/task-handler.ts';
import { spreadRules } from '../topology/rules.ts';
import type { RepairDeps } from './deps.ts';
import { byPhotos, type SweepCursor, sweep } from './sweep.ts';

type RerateProgress = TaskProgress & { readonly place: SweepCursor<PhotoId> };

/** A piece holds its shard's write lock for some 20 ms. */
const photosPerPiece = 500;
/** After this many pieces, it waits until those before them are relayed. So live votes never queue far behind it. */
const piecesPerWait = 8;

/** Rates every photo under the present prior. */
export function rerate(deps: RepairDeps): TaskHandler<unknown, RerateProgress> {
  const { topology, barrier, signals } = deps;
  return async (context) => {
    await spreadRules(deps);
    const { rulesVersion } = topology;
    const piece = byPhotos(async (shard, slots, after) => {
      const last = await reratePhotos(shard, slots, after, photosPerPiece, rulesVersion);
      signals.emit('outbox', shard.id);
      return last;
    });

    async function* work(): AsyncGenerator<RerateProgress> {
      let pieces = 0;
      let relayed: Promise<unknown> | undefined;
      for await (const place of sweep(topology, context.task.progress?.place, piece)) {
        yield { done: place.slot, total: slotCount, unit: 'slots', place };
        pieces += topology.parts.length;
        if (pieces < piecesPerWait) continue;
        pieces = 0;
        await relayed;
        relayed = barrier.indexed(relayWaitMs, context.signal);
        // Its failure is met at the next wait.
        relayed.catch(() => {});
      }
    }
    await reporting(context, work());
    await barrier.settled(relayWaitMs, context.signal);
    return null;
  };
}
