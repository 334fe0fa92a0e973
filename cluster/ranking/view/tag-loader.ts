import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Change, forEachBoard } from '../../../core/change.ts';
import { slotOf } from '../../../core/hash.ts';
import { type PhotoId, slotOfPhoto } from '../../../core/photo-id.ts';
import type { FeedPosition } from '../../../core/positions.ts';
import { Problem } from '../../../core/problem.ts';
import { holdsSlot } from '../../../core/slot-map.ts';
import { type MemberPage, readTagMembers } from '../../../shard-db/ranking.ts';
import { freshWaitMs } from '../../feed/barrier.ts';
import type { Loader } from './loader.ts';
import type { TagSet } from './tag-set.ts';
import type { ViewState } from './view-state.ts';

/** What one call reads at most, of all its tags together. */
const membersPerCall = 50_000;
/** After adding this many, it leaves room for requests. */
const membersPerTurn = 5000;

/**
 * Fills the sets of tags, which were made in this turn of the event loop, and so hear of every later change.
 *
 * A tag's shard follows the feed by itself, so it may be behind this state or ahead of it. What it lacks is read from
 * the feed, and what it has too early is waited for.
 */
export async function loadTags(
  loader: Loader,
  state: ViewState,
  sets: ReadonlyMap<string, TagSet>,
): Promise<void> {
  const begunAt = state.position;
  const aheadOfFeed = [...state.outboxes.values()].flatMap(({ retaggings }) => retaggings);
  const pages = await readPages(loader, [...sets.keys()]);
  const positions = pages.map(({ position }) => position).sort((a, b) => a.batch - b.batch);

  const missed = new Map([...sets.keys()].map((tag) => [tag, new Map<PhotoId, boolean>()]));
  const note = (change: Change): void =>
    forEachBoard(change, (tag, isMember) => missed.get(tag)?.set(change.photo, isMember));
  await readRetaggings(loader, positions[0] as FeedPosition, begunAt, note);
  aheadOfFeed.forEach(note);
  const newest = (positions.at(-1) as FeedPosition).batch;
  if (!(await loader.advanced.until(() => state.position.batch >= newest, freshWaitMs, loader.signal)))
    throw behind('This proxy');

  let addedInTurn = 0;
  async function add(tag: string, ids: ArrayLike<PhotoId> & Iterable<PhotoId>): Promise<void> {
    if (ids.length === 0) return;
    await loader.loaded(slotsOf(ids));
    const { rows, heardOf } = sets.get(tag) as TagSet;
    const found = new Uint32Array(ids.length);
    let count = 0;
    for (const id of ids) {
      const row = state.table.rowOf(id);
      if (row >= 0 && !heardOf?.has(id) && !rows.has(row)) found[count++] = row;
    }
    rows.addRows(found.subarray(0, count));
    addedInTurn += count;
    if (addedInTurn < membersPerTurn) return;
    addedInTurn = 0;
    await nextTurn();
  }
  for (const { tag, ids } of pages) {
    const changed = missed.get(tag) as Map<PhotoId, boolean>;
    await add(tag, changed.size === 0 ? ids : ids.filter((id) => !changed.has(id)));
  }
  for (const [tag, changed] of missed)
    await add(
      tag,
      [...changed.keys()].filter((id) => changed.get(id)),
    );
  for (const set of sets.values()) set.heardOf = undefined;
}

/** All the members of these tags, as their shards have them. */
async function readPages({ deps: { topology }, signal }: Loader, tags: string[]): Promise<MemberPage[]> {
  const pages: MemberPage[] = [];
  for (let open = tags.map((tag) => ({ tag, slot: slotOf(tag), after: 0 })); open.length > 0; ) {
    signal.throwIfAborted();
    const take = Math.ceil(membersPerCall / open.length);
    const read = await topology.onParts(async ({ shard, slots }) => {
      const here = open.filter(({ slot }) => slots.some((range) => holdsSlot(range, slot)));
      return here.length === 0 ? [] : readTagMembers(shard, here, take);
    });
    pages.push(...read.flat());
    open = read
      .flat()
      .filter(({ ids }) => ids.length === take)
      .map(({ tag, ids }) => ({ tag, slot: slotOf(tag), after: ids[take - 1] as PhotoId }));
  }
  return pages;
}

/** Visits the changes to tags that the feed has after one position, and through another. */
async function readRetaggings(
  { deps: { feed }, signal }: Loader,
  after: FeedPosition,
  through: FeedPosition,
  visit: (change: Change) => void,
): Promise<void> {
  const giveUpAtMs = performance.now() + freshWaitMs;
  for (let position = after; position.batch < through.batch; ) {
    if (performance.now() > giveUpAtMs) throw behind('The shard of this tag');
    for (const batch of await feed.after(position, signal)) {
      if (batch.batch <= through.batch) batch.retaggings.forEach(visit);
      position = batch;
    }
  }
}

function* slotsOf(ids: Iterable<PhotoId>): Generator<number> {
  for (const id of ids) yield slotOfPhoto(id);
}

function behind(what: string): Problem {
  return new Problem('unavailable', `${what} is behind the feed. Try again shortly.`);
}
