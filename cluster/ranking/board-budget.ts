import { isGlobal } from '../../core/board-spec.ts';
import { limits } from '../../core/limits.ts';
import { type Boards, latestName } from './boards.ts';
import type { Family, KeptBoard } from './family.ts';

/** What one key has on trial. */
interface KeyTrials {
  boards: number;
  entriesLeft: number;
}

const idleMs = 600_000;
/** What a board costs beside its entries. */
const overheadBytes = 2000;
/** A vote looks at every board of its tags, and of all photos. */
const maxPerFamily = 256;
/** More than the attempts of one call of the client. */
const popularReads = 16;
/** How long a board that has passed its trial may be idle before it is on trial again. */
const lapse = { ms: 10_000, timesUsed: 4 };
/** A key's boards on trial may hold this many entries for each photo, and some more. So they add about one move to a vote. */
const trialEntries = { perPhoto: 1, fixed: 20_000 };

/**
 * Drops the boards that are idle, and those that no longer fit. Filters come in endless variety, so a filtered board that
 * was read just once goes before any that is read again and again, however recent that one read was. Among those on trial,
 * the boards of the key that has the most go first.
 */
export function trimBoards(boards: Boards, photos: number): void {
  const nowMs = performance.now();
  let bytesLeft = limits.boardBytes + limits.boardBytesPerPhoto * photos;
  const kept = new Map<Family, number>();
  const candidates = boards.all.filter((entry) => !isPermanent(entry));
  const bases = candidates.filter(({ name }) => name === latestName);
  const trials = trialsOf(
    candidates.filter((entry) => isOnTrial(entry, nowMs)),
    photos,
  );
  const crowdOf = (entry: KeptBoard): number => trials.get(entry)?.boards ?? 0;
  const others = candidates
    .filter(({ name }) => name !== latestName)
    .sort((a, b) => crowdOf(a) - crowdOf(b) || b.readAtMs - a.readAtMs);

  // A tag's `latest` is paid for with the first of its other boards that stays, and goes only if none does.
  for (const entry of [...others, ...bases.sort((a, b) => b.readAtMs - a.readAtMs)]) {
    const { family, board, name, spec } = entry;
    const count = kept.get(family) ?? 0;
    if (name === latestName && count > 0) continue;
    const baseBytes =
      count === 0 && name !== latestName && spec.tag !== undefined ? (family.latest?.bytes ?? 0) : 0;
    const bytes = overheadBytes + (board?.bytes ?? 0) + baseBytes;
    const trial = trials.get(entry);
    const entries = board?.photos ?? 0;
    const fits = bytes <= bytesLeft && entries <= (trial?.entriesLeft ?? Infinity) && count < maxPerFamily;
    if (entry.building || (fits && nowMs < entry.readAtMs + idleMs)) {
      bytesLeft -= bytes;
      if (trial) trial.entriesLeft -= entries;
      kept.set(family, count + 1);
    } else {
      boards.drop(entry);
    }
  }
}

export function isPopular(reads: number): boolean {
  return reads >= popularReads;
}

/** The boards that one key asked for first share one record. */
function trialsOf(onTrial: readonly KeptBoard[], photos: number): Map<KeptBoard, KeyTrials> {
  const entriesLeft = trialEntries.fixed + trialEntries.perPhoto * photos;
  const byKey = new Map<string | undefined, KeyTrials>();
  return new Map(
    onTrial.map((entry) => {
      const keyHash = entry.spec.asker?.keyHash;
      const trials = byKey.get(keyHash) ?? { boards: 0, entriesLeft };
      byKey.set(keyHash, trials);
      trials.boards++;
      return [entry, trials];
    }),
  );
}

function isPermanent({ spec, name }: KeptBoard): boolean {
  return name === spec.order && (isGlobal(spec) || (spec.tag === undefined && name === latestName));
}

/**
 * A filtered board is on trial until it is popular, or is read again some time after it was built. It is on trial again once
 * it has been idle for much longer than it was in use, as when its span came from the clock.
 */
function isOnTrial({ spec, reads, readAtMs, builtAtMs, trialMs }: KeptBoard, nowMs: number): boolean {
  const usedMs = readAtMs - builtAtMs;
  const hasPassed = isPopular(reads) || usedMs >= trialMs;
  return (
    spec.filter !== '' && (!hasPassed || nowMs - readAtMs > lapse.ms + lapse.timesUsed * Math.max(usedMs, 0))
  );
}
