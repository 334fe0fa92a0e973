import { slotCount, slotOf } from '../../core/hash.ts';
import { formatPhotoId, type PhotoId, slotOfPhoto } from '../../core/photo-id.ts';
import { toStars } from '../../core/rating.ts';
import type { Placing } from '../../shard-db/repair.ts';
import {
  boardsHold,
  dropMisplacedEntries,
  type EntryKey,
  type EntryValue,
  photosBelong,
  readTagEntries,
  recountBoards,
  scanTagEntries,
  scanTaggedPhotos,
} from '../../shard-db/repair-boards.ts';
import { type EntryKind, type Fault, resolveDoubts } from './doubts.ts';
import type { Check, Inspection } from './inspection.ts';
import { askOwners, byPhotos, type Piece, type Place, sweep, within } from './sweep.ts';

const piece = { photos: 2000, entries: 10_000, countedEntries: 100_000 };
/** Doubts are gathered for this long, or up to this many, so that they share one wait at the barrier. */
const gather = { ms: 5000, doubts: 25_000 };

/** That every suspect photo is on the boards of its tags, with its rating. */
export const checkTaggedPhotos: Check<PhotoId> = (inspection, from) =>
  sweepForDoubts(inspection, from, (doubts) =>
    within(inspection.suspects.wrong, (ranges) =>
      byPhotos(async (shard, _span, after) => {
        const { photos, next } = await scanTaggedPhotos(shard, ranges, after, piece.photos);
        const due = photos.flatMap(([photo, rating, addedMs, tags]) =>
          tags.map((tag) => ({ slot: slotOf(tag), tag, photo, rating, addedMs })),
        );
        const isHeld = await askOwners(inspection.cluster.topology, due, ({ slot }) => slot, boardsHold);
        for (const [n, entry] of due.entries()) if (!isHeld[n]) doubts.push(entry);
        return next;
      }),
    ),
  );

/** That every entry of a suspect photo belongs on its board. Those that do were compared by `checkTaggedPhotos`. */
export const checkBoardEntries: Check<Omit<EntryKey, 'slot'>> = (inspection, from) =>
  sweepForDoubts(inspection, from, (doubts) => async (shard, slots, after = { tag: '', photo: 0 }) => {
    const { cluster, suspects, repairing } = inspection;
    if (suspects.stray?.length === 0) return null;
    const { boards, last } = await scanTagEntries(shard, slots, after, piece.entries, suspects.stray);
    const keys = boards.flatMap(({ slot, tag, photos }) =>
      slot === slotOf(tag) ? photos.map((photo) => ({ slot, tag, photo })) : [],
    );
    const doesBelong = await askOwners(
      cluster.topology,
      keys,
      ({ photo }) => slotOfPhoto(photo),
      photosBelong,
    );
    for (const [n, key] of keys.entries()) if (!doesBelong[n]) doubts.push(key);

    for (const { slot, tag, photos } of boards.filter((board) => board.slot !== slotOf(board.tag))) {
      if (repairing) await dropMisplacedEntries(shard, slot, tag);
      inspection.note(
        'boards',
        photos.map((photo) => `${boardOf({ tag })} has photo ${formatPhotoId(photo)} in the wrong slot.`),
      );
    }
    return last && { slot: last.slot, after: { tag: last.tag, photo: last.photo } };
  });

/** Each suspect board's counters against its entries. Both are on one shard, so one snapshot decides. */
export const checkBoardCounters: Check = (inspection, from) =>
  sweep<never>(
    inspection.cluster.topology,
    from,
    within(inspection.suspects.miscounted, () => async (owner, slots) => {
      const shard = inspection.patient(owner);
      const found = await recountBoards(shard, slots, piece.countedEntries, inspection.repairing);
      const details = found.examples.map(({ tag, rating, photos }) => {
        const error = `${Math.abs(photos)} too ${photos > 0 ? 'low' : 'high'}`;
        return `${boardOf({ tag })} has a counter of rating ${toStars(rating)} that is ${error}.`;
      });
      inspection.note('boards', details, found.count);
      return { slot: found.next };
    }),
  );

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
    const hasEnough = doubts.length >= gather.doubts || performance.now() > resolvedAtMs + gather.ms;
    if (doubts.length === 0 || hasEnough || place.slot === slotCount) {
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
  if (!placing || placing.hidden || !placing.tags.includes(key.tag))
    return stored ? fault('has', ', which does not belong there') : undefined;
  if (!stored) return fault('lacks');
  if (stored.addedMs !== placing.addedMs) return fault('has the wrong time for');
  return stored.rating === placing.rating ? undefined : fault('has the wrong rating for', '', true);
}

function boardOf({ tag }: Pick<EntryKey, 'tag'>): string {
  return `The board of tag ${JSON.stringify(tag)}`;
}
