import type { PhotoId } from '../../core/photo-id.ts';
import { findStaleRatings, reratePhotos, type StaleRatings } from '../../shard-db/repair/checks.ts';
import type { TaskHandler } from '../tasks/task-handler.ts';
import { spreadRules } from '../topology/rules.ts';
import type { RepairDeps } from './deps.ts';
import { type RewriteProgress, rewritePhotos } from './rewrite-photos.ts';

/** A piece holds its shard's write lock for some 20 ms. */
const photosPerPiece = 1500;

/** Rates every photo under the present prior. */
export function rerate(deps: RepairDeps): TaskHandler<unknown, RewriteProgress> {
  return async (context) => {
    await spreadRules(deps);
    const { rulesVersion } = deps.topology;
    /** What is left of each shard's last search. Its place stays where it is until that is done. */
    const searches = new Map<number, StaleRatings & { after: PhotoId; to: number }>();

    await rewritePhotos(deps, context, async (shard, slots, after) => {
      let search = searches.get(shard.id);
      if (search?.after !== after || search.to !== slots.to) {
        search = { ...(await findStaleRatings(shard, slots, after, rulesVersion)), after, to: slots.to };
        searches.set(shard.id, search);
      }
      const { photos, next } = search;
      if (photos.length > 0) await reratePhotos(shard, slots, photos.slice(-photosPerPiece));
      photos.splice(-photosPerPiece);
      return photos.length > 0 ? after : next;
    });
    return null;
  };
}
