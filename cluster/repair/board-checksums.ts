import { slotCount, slotOf } from '../../core/hash.ts';
import type { SlotRange } from '../../core/slot-map.ts';
import { type BucketSums, checksumBoards, checksumTaggedPhotos } from '../../shard-db/repair-boards.ts';
import type { Check } from './inspection.ts';
import { byPhotos, sweep } from './sweep.ts';

/** The slots of the photos whose entries must be compared one by one. */
export interface Suspects {
  /** These may be missing from a board, or be on it with a wrong rating or time. */
  readonly wrong: readonly SlotRange[];
  /** These may be on a board where they do not belong. If it is left out, any photo may. */
  readonly stray?: readonly SlotRange[];
}

export const everyPhoto: Suspects = { wrong: [{ from: 0, to: slotCount }] };

const bucketBits = 4;
const bucketSlots = 2 ** bucketBits;
const piece = { photos: 25_000, entries: 100_000 };

/**
 * Clears most photos of suspicion without sending a row. The shards sum hashes of the entries that the photos should
 * have, and of those that the boards hold. Where the sums of a bucket of photos agree, each entry was seen on both
 * sides. A write between the two readings only leaves its bucket suspect.
 *
 * The sums are kept in memory alone, so this check always starts from its beginning.
 */
export const findSuspects: Check = async function* (inspection) {
  const { topology } = inspection.cluster;
  const [members, entries] = [new Map<number, bigint>(), new Map<number, bigint>()];
  const add = (checksums: readonly BucketSums[], sign: bigint): void => {
    for (const [bucket, memberSum, entrySum] of checksums) {
      members.set(bucket, (members.get(bucket) ?? 0n) + sign * BigInt(memberSum));
      entries.set(bucket, (entries.get(bucket) ?? 0n) + sign * BigInt(entrySum));
    }
  };
  let hasMisplaced = false;

  const photos = byPhotos(async (shard, slots, after) => {
    const found = await checksumTaggedPhotos(
      inspection.patient(shard),
      slots,
      after,
      piece.photos,
      bucketBits,
    );
    add(found.checksums, 1n);
    return found.next;
  });
  for await (const { slot } of sweep(topology, undefined, photos)) yield { slot: slot >> 1 };

  const boards = sweep<never>(topology, undefined, async (shard, slots) => {
    const found = await checksumBoards(inspection.patient(shard), slots, piece.entries, bucketBits);
    add(found.checksums, -1n);
    // The sums cannot show these, as a shard does not know the slot of a tag.
    hasMisplaced ||= found.boards.some(([slot, tag]) => slot !== slotOf(tag));
    return { slot: found.next };
  });
  for await (const { slot } of boards) yield { slot: (slotCount + slot) >> 1 };

  if (!hasMisplaced) inspection.suspects = { wrong: unbalanced(entries), stray: unbalanced(members) };
};

/** The slots of the buckets whose sums did not cancel out, in order, with neighbours joined. */
function unbalanced(sums: ReadonlyMap<number, bigint>): SlotRange[] {
  const ranges: { from: number; to: number }[] = [];
  for (const [bucket, sum] of [...sums].sort(([a], [b]) => a - b)) {
    if (sum === 0n) continue;
    const [from, last] = [bucket * bucketSlots, ranges.at(-1)];
    if (last?.to === from) last.to += bucketSlots;
    else ranges.push({ from, to: from + bucketSlots });
  }
  return ranges;
}
