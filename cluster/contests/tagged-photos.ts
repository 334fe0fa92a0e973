import { slotOf } from '../../core/hash.ts';
import type { PhotoId } from '../../core/photo-id.ts';
import { isProblem } from '../../core/problem.ts';
import { SortedIds } from '../../core/sorted-ids.ts';
import { hasLeader } from '../../index-db/feed/leader.ts';
import { readHealth } from '../../index-db/repair/healing.ts';
import { readHiddenWithTags } from '../../shard-db/photos/tags.ts';
import { readTagMembers } from '../../shard-db/ranking.ts';
import type { Barrier } from '../feed/barrier.ts';
import type { TopologyDeps } from '../topology/deps.ts';

export type CountingDeps = TopologyDeps & { readonly barrier?: Barrier };

const photosPerPage = 50_000;
const mostHidden = 50_000;
const waitMs = 1000;

/**
 * The photos that have one of these tags and are not hidden, if the tags' shards can tell. They hear of them through the
 * feed, so they cannot while no worker keeps up, or during a healing. Results must not wait for either.
 */
export async function taggedPhotos(
  deps: CountingDeps,
  tags: readonly string[],
): Promise<SortedIds | undefined> {
  const pages = await readMembers(deps, tags);
  return pages && new SortedIds(pages);
}

/** The same, with the hidden ones. Those are read before and after, so that a photo may be hidden or shown in between. */
export async function taggedWithHidden(
  deps: CountingDeps,
  tags: readonly string[],
): Promise<SortedIds | undefined> {
  const readHidden = (): Promise<PhotoId[][]> =>
    deps.topology.onParts(({ shard, slots }) => readHiddenWithTags(shard, slots, tags, mostHidden));
  const before = await readHidden();
  const shown = await readMembers(deps, tags);
  if (!shown) return undefined;
  const hidden = [...before, ...(await readHidden())];
  return hidden.every(({ length }) => length < mostHidden) ? new SortedIds([...shown, ...hidden]) : undefined;
}

async function readMembers(
  { index, topology, barrier }: CountingDeps,
  tags: readonly string[],
): Promise<Float64Array[] | undefined> {
  if (!barrier || !(await hasLeader(index))) return undefined;
  try {
    await barrier.settled(waitMs);
  } catch (error) {
    if (isProblem(error, 'unavailable', 'rewound')) return undefined;
    throw error;
  }
  if ((await readHealth(index)).healing) return undefined;
  const pages: Float64Array[] = [];
  for (const tag of tags) {
    for (let after: PhotoId | undefined = 0; after !== undefined; after = pages.at(-1)?.[photosPerPage - 1]) {
      const wanted = { slot: slotOf(tag), tag, after };
      const [page] = await topology.onOwner(wanted.slot, (shard) =>
        readTagMembers(shard, [wanted], photosPerPage),
      );
      if (!page) return undefined;
      pages.push(page.ids);
    }
  }
  return pages;
}
