import { inPieces } from '../../core/in-pieces.ts';
import { type PhotoId, slotOfPhoto } from '../../core/photo-id.ts';
import { listContestChores, noteEntriesInStep } from '../../index-db/contests.ts';
import { findEntryFaults, repairEntries } from '../../shard-db/contests/entries.ts';
import type { TopologyDeps } from '../topology/deps.ts';
import { spreadRules } from '../topology/rules.ts';
import { eachPiece } from './slot-pieces.ts';
import { type CountingDeps, taggedWithHidden } from './tagged-photos.ts';

/** A call holds its shard's write lock for some 20 ms. */
const photosPerCall = 250;

/**
 * A photo's entries follow each write to it. This catches up with a contest that has changed instead: it enters the
 * photos that had the tag before it got its own votes or a limit, and rates the entries under a new prior.
 */
export async function bringEntriesInStep(deps: CountingDeps): Promise<void> {
  const changed = (await listContestChores(deps.index)).filter(({ needsEntries }) => needsEntries);
  if (changed.length === 0) return;
  await spreadRules(deps);
  const tagged = await taggedWithHidden(
    deps,
    changed.map(({ tag }) => tag),
  );
  await eachPiece(
    deps.topology,
    (shard, slots) => findEntryFaults(shard, slots, 'slowLane', tagged?.within(slots)),
    (photos) => syncEntries(deps, photos),
  );
  await noteEntriesInStep(deps.index, Math.max(...changed.map(({ version }) => version)));
}

export async function syncEntries(
  { topology, signals }: Pick<TopologyDeps, 'topology' | 'signals'>,
  photos: readonly PhotoId[],
): Promise<void> {
  for (const some of inPieces(photos, photosPerCall)) {
    await topology.retrying(async () => {
      const ownerOf = (photo: PhotoId) => topology.ownerOf(slotOfPhoto(photo));
      for (const shard of new Set(some.map(ownerOf))) {
        await repairEntries(
          shard,
          some.filter((photo) => ownerOf(photo).id === shard.id),
        );
        signals.emit('outbox', shard.id);
      }
    }, 'write');
  }
}
