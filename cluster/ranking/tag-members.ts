import { type Change, forEachBoard } from '../../core/change.ts';
import { slotOf } from '../../core/hash.ts';
import { type PhotoId, slotOfPhoto } from '../../core/photo-id.ts';
import type { FeedPosition } from '../../core/positions.ts';
import { Problem } from '../../core/problem.ts';
import { readTagEntries } from '../../shard-db/photos/tags.ts';
import { freshWaitMs } from '../feed/barrier.ts';
import type { Loader } from './loader.ts';
import type { ViewState } from './view-state.ts';

const entriesPerPage = 50_000;

/**
 * The ids of the photos that have a tag, in order, once the photo table has them all. They are right for every photo
 * that has not changed since this call. The tag's board hears of the others.
 *
 * The tag's shard follows the feed by itself, so it may be behind this state or ahead of it. What it lacks is read from
 * the feed, and what it has too early is waited for.
 */
export async function readTagMembers(loader: Loader, state: ViewState, tag: string): Promise<Float64Array> {
  const { topology, feed } = loader.deps;
  const begunAt = state.position;
  const aheadOfFeed = [...state.outboxes.values()].flatMap(({ retaggings }) => retaggings);

  const pages: { ids: Float64Array; position: FeedPosition }[] = [];
  do {
    loader.signal.throwIfAborted();
    const after = pages.at(-1)?.ids.at(-1) ?? 0;
    pages.push(
      await topology.onOwner(slotOf(tag), (shard) => readTagEntries(shard, tag, after, entriesPerPage)),
    );
  } while (pages.at(-1)?.ids.length === entriesPerPage);
  const positions = pages.map(({ position }) => position).sort((a, b) => a.batch - b.batch);

  const isMember = new Map<PhotoId, boolean>();
  const note = (change: Change): void => {
    forEachBoard(change, (other, has) => other === tag && isMember.set(change.photo, has));
  };
  const giveUpAtMs = performance.now() + freshWaitMs;
  for (let position = positions[0] as FeedPosition; position.batch < begunAt.batch; ) {
    if (performance.now() > giveUpAtMs) throw behind('The shard of this tag');
    for (const batch of await feed.after(position, loader.signal)) {
      if (batch.batch <= begunAt.batch) batch.retaggings.forEach(note);
      position = batch;
    }
  }
  aheadOfFeed.forEach(note);

  const newest = (positions.at(-1) as FeedPosition).batch;
  if (!(await loader.advanced.until(() => state.position.batch >= newest, freshWaitMs, loader.signal))) {
    throw behind('This proxy');
  }
  const ids = merge(pages, isMember);
  await loader.loaded(slotsOf(ids));
  return ids;
}

/** The stored ids, with those that have since joined and without those that have left. */
function merge(
  pages: readonly { ids: Float64Array }[],
  isMember: ReadonlyMap<PhotoId, boolean>,
): Float64Array {
  const changed = Float64Array.from(isMember.keys()).sort();
  const ids = new Float64Array(pages.reduce((sum, page) => sum + page.ids.length, changed.length));
  let [count, next] = [0, 0];
  const takeChangedUpTo = (id: PhotoId): void => {
    for (; (changed[next] ?? Infinity) <= id; next++) {
      if (isMember.get(changed[next] as PhotoId)) ids[count++] = changed[next] as PhotoId;
    }
  };
  for (const page of pages) {
    for (const id of page.ids) {
      takeChangedUpTo(id);
      if (changed[next - 1] !== id) ids[count++] = id;
    }
  }
  takeChangedUpTo(Number.MAX_VALUE);
  return ids.subarray(0, count);
}

function* slotsOf(ids: Float64Array): Generator<number> {
  for (const id of ids) yield slotOfPhoto(id);
}

function behind(what: string): Problem {
  return new Problem('unavailable', `${what} is behind the feed. Try again shortly.`);
}
