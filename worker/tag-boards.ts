import type { Cluster } from '../cluster/cluster.ts';
import type { FeedBatch } from '../cluster/feed.ts';
import { follow } from '../cluster/follow.ts';
import { forEachBoard } from '../core/change.ts';
import { Bell } from '../core/condition.ts';
import { slotOf } from '../core/hash.ts';
import type { FeedMark } from '../core/marks.ts';
import type { PhotoId } from '../core/photo-id.ts';
import { holdsSlot, type SlotRange } from '../core/slot-map.ts';
import { applyBoardEntries, type BoardEntry } from '../shard-db/boards.ts';
import type { OwnedRange, Shard } from '../shard-db/shard.ts';

/** The least time until the next call to the shard. In a longer one, more counter changes cancel out. */
const paceMs = (changes: number): number => (changes > 2 ? 100 : 15);
const changesPerCall = 2000;
/** How often to look for ranges that were granted or unfenced, while the feed is quiet. */
const lookMs = 100;

/** Keeps the boards of the tags on one shard in step with the feed, until `signal` aborts. */
export function keepTagBoards(
  { feed, heads, signals, log }: Cluster,
  shard: Shard,
  signal: AbortSignal,
): Promise<void> {
  const hurried = new Bell();
  signals.on('hurry', hurried.ring, signal);
  let followed: readonly OwnedRange[] = [];

  /** Ranges that came from another shard bring their own checkpoints, so follow from the oldest. */
  function oldestMark(ranges: readonly OwnedRange[]): FeedMark | undefined {
    followed = ranges.filter(({ fenced }) => !fenced);
    return followed.map(({ boards }) => boards).sort((a, b) => a.batch - b.batch)[0];
  }

  async function start(): Promise<FeedMark> {
    while (true) {
      const mark = oldestMark((await heads.read(shard)).ranges);
      if (mark) return mark;
      await hurried.sleep(lookMs, signal);
      signal.throwIfAborted();
    }
  }

  async function apply(waiting: readonly FeedBatch[], after: FeedMark): Promise<FeedMark | undefined> {
    const startMs = performance.now();
    const batches = firstBatches(waiting);
    const entries = entriesOf(batches, followed);
    const mark = oldestMark(
      await applyBoardEntries(shard, followed, after, batches.at(-1) as FeedBatch, entries),
    );
    if (batches.length === waiting.length)
      await hurried.sleep(startMs + paceMs(countChanges(batches)) - performance.now(), signal);
    return mark;
  }

  return follow(
    feed,
    { name: `Keeping the tag boards of ${shard.name}`, start, apply, restartMs: lookMs },
    log,
    signal,
  );
}

function countChanges(batches: readonly FeedBatch[]): number {
  return batches.reduce((sum, { changes }) => sum + changes.length, 0);
}

/** As many batches as make one call, and at least one. */
function firstBatches(batches: readonly FeedBatch[]): readonly FeedBatch[] {
  let changes = 0;
  const over = batches.findIndex((batch) => {
    changes += batch.changes.length;
    return changes > changesPerCall;
  });
  return over < 0 ? batches : batches.slice(0, Math.max(over, 1));
}

/** The last state of each photo on each board that lies in these ranges. */
function entriesOf(batches: readonly FeedBatch[], ranges: readonly SlotRange[]): BoardEntry[] {
  const boards = new Map<string, { readonly slot: number; readonly entries?: Map<PhotoId, BoardEntry> }>();
  for (const change of batches.flatMap(({ changes }) => changes)) {
    forEachBoard(change, (tag, isOn) => {
      let board = boards.get(tag);
      if (!board) {
        const slot = slotOf(tag);
        board = { slot, entries: ranges.some((range) => holdsSlot(range, slot)) ? new Map() : undefined };
        boards.set(tag, board);
      }
      const { photo, rating, addedMs } = change;
      board.entries?.set(photo, {
        slot: board.slot,
        tag,
        photo,
        rating: isOn ? rating : null,
        addedMs: isOn ? addedMs : null,
      });
    });
  }
  return [...boards.values()].flatMap(({ entries }) => [...(entries?.values() ?? [])]);
}
