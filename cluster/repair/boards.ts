import { slotCount, slotOf } from '../../core/hash.ts';
import { formatPhotoId, type PhotoId } from '../../core/photo-id.ts';
import { toStars } from '../../core/rating.ts';
import { type Placing, scanTaggedPhotos } from '../../shard-db/repair.ts';
import {
  dropMisplacedEntries,
  type EntryKey,
  type EntryValue,
  readTagEntries,
  recountBoards,
  scanTagEntries,
} from '../../shard-db/repair-boards.ts';
import { type EntryKind, type Fault, placingsOf, resolveDoubts } from './doubts.ts';
import type { Check, Inspection } from './inspection.ts';
import { askOwners, byPhotos, type Piece, type Place, sweep } from './sweep.ts';

const piece = { photos: 2000, entries: 4000, countedEntries: 100_000 };
/** Doubts are gathered for this long, so that they share one wait at the barrier. */
const gatherMs = 1000;

/** That every photo is on the boards of its tags, with its rating. */
export const checkTaggedPhotos: Check<PhotoId> = (inspection, from) =>
  sweepForDoubts(inspection, from, (doubts) =>
    byPhotos(async (shard, slots, after) => {
      const { placings, next } = await scanTaggedPhotos(shard, slots, after, piece.photos);
      const due = placings.flatMap((placing) =>
        placing.tags.map((tag) => ({ slot: slotOf(tag), tag, photo: placing.id, placing })),
      );
      const stored = await entriesOf(inspection).read(due);
      for (const [n, key] of due.entries()) if (judge(key, stored[n] ?? null, key.placing)) doubts.push(key);
      return next;
    }),
  );

/** That every entry on a board belongs there. Those that do were compared by `checkTaggedPhotos`. */
export const checkBoardEntries: Check<Omit<EntryKey, 'slot'>> = (inspection, from) =>
  sweepForDoubts(inspection, from, (doubts) => async (shard, slots, after) => {
    const entries = await scanTagEntries(shard, slots, after ?? { tag: '', photo: 0 }, piece.entries);
    const placings = await placingsOf(inspection.cluster.topology, entries);
    for (const [n, entry] of entries.entries()) {
      if (entry.slot !== slotOf(entry.tag)) {
        if (inspection.repairing) await dropMisplacedEntries(shard, entry.slot, entry.tag);
        inspection.note('boards', [
          `${boardOf(entry)} has photo ${formatPhotoId(entry.photo)} in the wrong slot.`,
        ]);
      } else if (!belongs(entry, placings[n] ?? null)) doubts.push(entry);
    }
    const last = entries[piece.entries - 1];
    return last ? { slot: last.slot, after: { tag: last.tag, photo: last.photo } } : null;
  });

/** Each board's counters against its entries. Both are on one shard, so one snapshot decides. */
export const checkBoardCounters: Check = (inspection, from) =>
  sweep<never>(inspection.cluster.topology, from, async (owner, slots) => {
    const shard = inspection.patient(owner);
    const found = await recountBoards(shard, slots, piece.countedEntries, inspection.repairing);
    const details = found.examples.map(({ tag, rating, photos }) => {
      const error = `${Math.abs(photos)} too ${photos > 0 ? 'low' : 'high'}`;
      return `${boardOf({ tag })} has a counter of rating ${toStars(rating)} that is ${error}.`;
    });
    inspection.note('boards', details, found.count);
    return { slot: found.next };
  });

/** A sweep whose pieces raise doubts. Its place moves on only once they are resolved. */
async function* sweepForDoubts<After>(
  inspection: Inspection,
  from: Place<After> | undefined,
  pieceFor: (doubts: EntryKey[]) => Piece<After>,
): AsyncGenerator<Place<After>> {
  const doubts: EntryKey[] = [];
  let resolved = from ?? { slot: 0 };
  let resolvedAtMs = performance.now();
  for await (const place of sweep(inspection.cluster.topology, from, pieceFor(doubts))) {
    if (doubts.length === 0 || place.slot === slotCount || performance.now() > resolvedAtMs + gatherMs) {
      await resolveDoubts(inspection, entriesOf(inspection), doubts.splice(0));
      [resolved, resolvedAtMs] = [place, performance.now()];
    }
    yield resolved;
  }
}

function entriesOf({ cluster }: Inspection): EntryKind<EntryKey, EntryValue | null> {
  return {
    part: 'boards',
    read: (keys) => askOwners(cluster.topology, keys, ({ slot }) => slot, readTagEntries),
    judge,
  };
}

function judge(key: EntryKey, stored: EntryValue | null, placing: Placing | null): Fault | undefined {
  const fault = (verb: string, rest = '', restsOnRating = false): Fault => ({
    detail: `${boardOf(key)} ${verb} photo ${formatPhotoId(key.photo)}${rest}.`,
    restsOnRating,
  });
  if (!placing || !belongs(key, placing))
    return stored ? fault('has', ', which does not belong there') : undefined;
  if (!stored) return fault('lacks');
  if (stored.addedMs !== placing.addedMs) return fault('has the wrong time for');
  return stored.rating === placing.rating ? undefined : fault('has the wrong rating for', '', true);
}

function belongs({ tag }: EntryKey, placing: Placing | null): boolean {
  return placing !== null && !placing.hidden && placing.tags.includes(tag);
}

function boardOf({ tag }: Pick<EntryKey, 'tag'>): string {
  return `The board of tag ${JSON.stringify(tag)}`;
}
