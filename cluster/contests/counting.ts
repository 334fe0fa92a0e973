import { randomInt } from 'node:crypto';
import { closingPrior, hasClosed, type Prior } from '../../core/contest.ts';
import { slotOf } from '../../core/hash.ts';
import { inPieces } from '../../core/in-pieces.ts';
import { Problem } from '../../core/problem.ts';
import type { SlotRange } from '../../core/slot-map.ts';
import { listStart } from '../../core/sort-key.ts';
import { formatTime } from '../../core/time.ts';
import { announceResults, expectResults, readContest } from '../../index-db/contests.ts';
import { tellTime } from '../../shard-db/contests/entries.ts';
import {
  publishResults,
  type ResultRow,
  type ResultsName,
  readResults,
  readStandings,
  storeResultRows,
  sweepResults,
} from '../../shard-db/contests/results.ts';
import type { Shard } from '../../shard-db/topology/shard.ts';
import type { TopologyDeps } from '../topology/deps.ts';
import { spreadRules } from '../topology/rules.ts';
import type { Topology } from '../topology/topology.ts';
import { eachPiece } from './slot-pieces.ts';
import { type CountingDeps, taggedPhotos } from './tagged-photos.ts';

interface ClosedContest extends Omit<ResultsName, 'version'> {
  readonly prior: Prior;
  readonly ownVotes: boolean;
  readonly nowMs: number;
}

/** A call holds its shard's write lock for some 20 ms. */
const rowsPerCall = 2000;

/** The first counts that are under way in this process. Many readers come at the close, and they share one. */
const firstCounts = new WeakMap<Topology, Map<string, Promise<unknown>>>();

/** Stores a closed contest's results unless that has been done, and names their newest version. Anyone may, at any time. */
export async function ensureResults(deps: CountingDeps, tag: string): Promise<ResultsName> {
  const contest = await readClosed(deps, tag);
  let version = await newestVersion(deps, contest);
  if (version === 0) {
    const running = firstCounts.get(deps.topology) ?? new Map();
    firstCounts.set(deps.topology, running);
    const name = `${contest.closesMs} ${tag}`;
    if (!running.has(name))
      running.set(
        name,
        count(deps, contest, 1).finally(() => running.delete(name)),
      );
    await running.get(name);
    version = await newestVersion(deps, contest);
  }
  if (version === 0) throw new Problem('unavailable', 'The results are being stored. Try again shortly.');
  await announceResults(deps.index, tag, contest.closesMs, version);
  return { tag, closesMs: contest.closesMs, version };
}

/** Stores the next version of the results, from the votes as they now stand. If the `wanted` one is there, it stores none. */
export async function recount(deps: CountingDeps, tag: string, wanted?: number): Promise<ResultsName> {
  const { closesMs, version } = await ensureResults(deps, tag);
  if (wanted !== undefined && wanted <= version) return { tag, closesMs, version: wanted };
  if (wanted !== undefined && wanted > version + 1)
    throw new Problem('conflict', `The next version of the results is ${version + 1}, not ${wanted}.`);
  const contest = await readClosed(deps, tag);
  await expectResults(deps.index, tag, version);
  if (contest.closesMs !== closesMs || !(await count(deps, contest, version + 1))) {
    throw new Problem(
      'busy',
      `The contest ${JSON.stringify(tag)} has just been recounted or reopened. Try again.`,
    );
  }
  await announceResults(deps.index, tag, closesMs, version + 1);
  return { tag, closesMs, version: version + 1 };
}

/**
 * Stores the rows that `fill` gives as a version, on the tag's shard. They appear all at once or, if another process has
 * stored that version first, not at all. Returns which.
 */
export async function storeResults(
  topology: Topology,
  name: ResultsName,
  fill: (add: (rows: readonly ResultRow[]) => Promise<void>) => Promise<void>,
): Promise<boolean> {
  const slot = slotOf(name.tag);
  // It rises with time, so that the rows of a count that died can be told from those of one that began later.
  const draft = Date.now() * 1000 + randomInt(1000);
  let total = 0;
  await fill(async (rows) => {
    total += rows.length;
    for (const some of inPieces(rows, rowsPerCall))
      await topology.onOwner(slot, (shard) => storeResultRows(shard, name.tag, draft, some));
  });
  const isStored = await topology.onOwner(slot, (shard) => publishResults(shard, name, draft, total));
  await sweepDrafts(topology, name.tag, draft);
  return isStored;
}

/** Deletes the rows of a contest's drafts, up to this one, that are no version of its results. */
export async function sweepDrafts(topology: Topology, tag: string, draft: number): Promise<void> {
  for (let isLeft = true; isLeft; )
    isLeft = await topology.onOwner(slotOf(tag), (shard) => sweepResults(shard, tag, draft, rowsPerCall));
}

function count(deps: CountingDeps, contest: ClosedContest, version: number): Promise<boolean> {
  return storeResults(deps.topology, { ...contest, version }, (add) =>
    readPlaces(deps, contest, version, add),
  );
}

/** Hands to `use`, in pieces, the entries that would have a place in this version. */
export async function readPlaces(
  deps: CountingDeps,
  { tag, prior, ownVotes, nowMs }: ClosedContest,
  version: number,
  use: (rows: readonly ResultRow[]) => Promise<void>,
): Promise<void> {
  const { topology } = deps;
  await spreadRules(deps);
  // This waits for the last votes in time. From then on every shard takes the contest for closed, whatever its clock says.
  await Promise.all(topology.shards.map((shard) => tellTime(shard, nowMs)));
  const tagged = ownVotes ? undefined : await taggedPhotos(deps, [tag]);
  const read = (shard: Shard, slots: SlotRange): Promise<ResultRow[]> =>
    readStandings(shard, slots, tag, version === 1, prior, tagged?.within(slots));
  await eachPiece(topology, read, use);
}

export async function readClosed({ index }: TopologyDeps, tag: string): Promise<ClosedContest> {
  const { contest, settings, nowMs } = await readContest(index, tag);
  const closesMs = contest?.closesMs ?? null;
  if (hasClosed(contest, nowMs))
    return {
      tag,
      closesMs: contest.closesMs,
      prior: closingPrior(contest, settings),
      ownVotes: contest.rules.ownVotes === true,
      nowMs,
    };
  const when = closesMs === null ? 'it has no closesAt' : `its closesAt is ${formatTime(closesMs)}`;
  throw new Problem('contest_open', `${JSON.stringify(tag)} has no results until it closes, and ${when}.`);
}

async function newestVersion({ topology }: TopologyDeps, contest: ClosedContest): Promise<number> {
  const stored = await topology.onOwner(slotOf(contest.tag), (shard) =>
    readResults(shard, contest, listStart('top'), 0),
  );
  return stored?.version ?? 0;
}
