import { inPieces } from '../../core/in-pieces.ts';
import { type PhotoId, slotOfPhoto } from '../../core/photo-id.ts';
import type { DerivedPart } from '../../core/schemas/repair.ts';
import { type Placing, readPlacings } from '../../shard-db/repair.ts';
import type { Topology } from '../topology.ts';
import type { Inspection } from './inspection.ts';
import { askOwners } from './sweep.ts';

/** A photo's entry in a list or, with a tag, on a board. */
export interface Entry {
  readonly photo: PhotoId;
  readonly tag?: string;
}

export interface Fault {
  readonly detail: string;
  /** Whether a vote could explain it. */
  readonly restsOnRating: boolean;
}

/** One kind of entry that the feed keeps in step with the photos. */
export interface EntryKind<Key extends Entry, Stored> {
  readonly part: DerivedPart;
  read(keys: readonly Key[]): Promise<Stored[]>;
  judge(key: Key, stored: Stored, photo: Placing | null): Fault | undefined;
}

const doubtsPerCall = 5000;

export function placingsOf(topology: Topology, entries: readonly Entry[]): Promise<(Placing | null)[]> {
  const photos = entries.map(({ photo }) => photo);
  return askOwners(topology, photos, slotOfPhoto, readPlacings);
}

/**
 * Tells damage from lag, for entries that were seen to differ from their photos. It reads each photo, waits at
 * the barrier, reads the entry, and reads the photo again. Only if no write came between is a difference real.
 * All the doubts share that wait, which is long under heavy traffic.
 * A repair restates the photo through its outbox, in order with every vote.
 */
export async function resolveDoubts<Key extends Entry, Stored>(
  inspection: Inspection,
  kind: EntryKind<Key, Stored>,
  doubts: readonly Key[],
): Promise<void> {
  const { topology, writes } = inspection.cluster;
  const rounds: { keys: Key[]; before: (Placing | null)[] }[] = [];
  for (const keys of inPieces(doubts, doubtsPerCall))
    rounds.push({ keys, before: await placingsOf(topology, keys) });
  if (rounds.length > 0) await inspection.settle(kind.part);

  const details: string[] = [];
  let hasRestated = false;
  for (const { keys, before } of rounds) {
    const stored = await kind.read(keys);
    const faulty = keys.flatMap((key, index) => {
      const was = before[index] ?? null;
      const fault = kind.judge(key, stored[index] as Stored, was);
      return fault ? [{ ...key, ...fault, was }] : [];
    });
    const after = await placingsOf(topology, faulty);
    const sure = faulty.filter(({ was, restsOnRating }, index) => {
      const is = after[index];
      return (
        was?.photoVersion === is?.photoVersion && (!restsOnRating || was?.tallyVersion === is?.tallyVersion)
      );
    });
    // Restating a photo that turns out to be sound does no harm.
    if (inspection.repairing) {
      await Promise.all(
        faulty.map(({ photo, tag }) => writes.restate({ id: photo, strayTags: tag ? [tag] : undefined })),
      );
      hasRestated ||= faulty.length > 0;
    }
    for (const { detail } of sure) details.push(detail);
  }
  if (hasRestated) await inspection.settle(kind.part);
  inspection.note(kind.part, details);
}
