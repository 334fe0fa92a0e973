import { sleep } from '../../core/condition.ts';
import type { ShardMoment } from '../../core/marks.ts';
import { type PhotoId, photoId, slotOfPhoto } from '../../core/photo-id.ts';
import { isProblem } from '../../core/problem.ts';
import type { SlotRange } from '../../core/slot-map.ts';
import { listStart } from '../../core/sort-key.ts';
import { readList } from '../../index-db/lists.ts';
import { readRatings } from '../../shard-db/photos.ts';
import type { Links } from '../links.ts';
import { headCapacity } from './list-head.ts';
import type { Memory } from './memory.ts';

/** Small enough that reading one page holds up no request for long. */
export const ratingsPerPage = 20_000;

const retryMs = 500;

/**
 * Loads the list heads and every photo's rating into a memory. The shards load side by side, so one that is
 * down holds up no other. `cover` makes a moment safe to load from (see `LookAhead`), or returns false to give up.
 */
export async function warmUp(
  links: Links,
  memory: Memory,
  cover: (moment: ShardMoment) => Promise<boolean>,
): Promise<void> {
  const { index, topology, signal } = links;

  async function loadRange({ from, to }: SlotRange): Promise<boolean> {
    for (let after: PhotoId = photoId(from, 0); slotOfPhoto(after) < to && !signal.aborted; ) {
      const slot = slotOfPhoto(after);
      try {
        // The map may change while this runs, so each page is cut to its owner's range of that moment.
        const { shard, end, page } = await topology.onOwner(slot, async (owner) => {
          const end = Math.min(to, topology.map.rangeAt(slot).to);
          return {
            shard: owner.id,
            end,
            page: await readRatings(owner, { from: slot, to: end }, after, ratingsPerPage),
          };
        });
        if (!(await cover({ shard, position: page.position }))) return false;
        memory.global.learnPage(page);
        after = page.photos[ratingsPerPage - 1] ?? photoId(end, 0);
      } catch (error) {
        if (!isProblem(error, 'unavailable', 'wrong_shard')) throw error;
        await sleep(retryMs, signal);
      }
    }
    return true;
  }

  for (const list of ['top', 'latest'] as const) {
    const head = memory.global.heads[list];
    if (head.wantsLoad) await head.load(() => readList(index, list, listStart(list), headCapacity));
  }
  await Promise.all(
    topology.parts.map(async ({ slots }) => {
      for (const range of slots) if (!(await loadRange(range))) return;
    }),
  );
}
