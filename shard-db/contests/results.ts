import type { Prior } from '../../core/contest.ts';
import { slotOf } from '../../core/hash.ts';
import type { PhotoId } from '../../core/photo-id.ts';
import type { Rating } from '../../core/rating.ts';
import type { SlotRange } from '../../core/slot-map.ts';
import type { SortKey } from '../../core/sort-key.ts';
import { numberArray } from '../../postgres/arrays.ts';
import { toRange } from '../../postgres/slot-ranges.ts';
import type { Shard } from '../topology/shard.ts';

export interface ResultRow {
  readonly photo: PhotoId;
  readonly addedMs: number;
  readonly rating: Rating;
  readonly votes: number;
  readonly user: string | null;
  readonly key: string | null;
  readonly title: string | null;
  readonly url: string | null;
}

/** Names one version of a contest's results. */
export interface ResultsName {
  readonly tag: string;
  readonly closesMs: number;
  readonly version: number;
}

/** The same, where the closing time may be left to the shard, and the version is by default the newest. */
export type ResultsQuery = Partial<ResultsName> & Pick<ResultsName, 'tag'>;

export interface StoredResults extends Omit<ResultsName, 'tag'> {
  readonly total: number;
  readonly rows: ResultRow[];
}

export function readStandings(
  { database }: Shard,
  slots: SlotRange,
  tag: string,
  atClose: boolean,
  { rating, votes }: Prior,
  tagged: readonly PhotoId[] | undefined,
): Promise<ResultRow[]> {
  return database.slowLane.value(
    'read_standings',
    toRange(slots),
    tag,
    atClose,
    rating,
    votes,
    tagged && numberArray(tagged),
  );
}

export function storeResultRows(
  { database }: Shard,
  tag: string,
  draft: number,
  rows: readonly ResultRow[],
): Promise<void> {
  return database.write('store_result_rows', slotOf(tag), tag, draft, JSON.stringify(rows));
}

/** Returns whether the version is this draft. */
export function publishResults(
  { database }: Shard,
  { tag, closesMs, version }: ResultsName,
  draft: number,
  size: number,
): Promise<boolean> {
  return database.write('publish_results', slotOf(tag), tag, closesMs, version, draft, size);
}

export function readResults(
  { database }: Shard,
  { tag, closesMs, version }: ResultsQuery,
  after: SortKey,
  take: number,
): Promise<StoredResults | null> {
  return database.value('read_results', slotOf(tag), tag, closesMs, version, after, take);
}

export function withdrawResults({ database }: Shard, tag: string): Promise<void> {
  return database.write('withdraw_results', slotOf(tag), tag);
}

/** Deletes a piece of the drafts up to this one that came to nothing or were withdrawn. Returns whether more may be left. */
export function sweepResults(
  { database }: Shard,
  tag: string,
  draft: number,
  take: number,
): Promise<boolean> {
  return database.write('sweep_results', slotOf(tag), tag, draft, take);
}

export function hasWholeResults(
  { database }: Shard,
  { tag, closesMs, version }: ResultsName,
): Promise<boolean> {
  return database.slowLane.value('has_whole_results', slotOf(tag), tag, closesMs, version);
}
