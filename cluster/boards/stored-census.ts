import { Counters } from '../../core/counters.ts';
import type { PhotoId } from '../../core/photo-id.ts';
import { absent, unrated } from '../../core/photo-states.ts';
import { eachAlone, type Problem } from '../../core/problem.ts';
import { readBoard } from '../../shard-db/boards.ts';
import type { Shard } from '../../shard-db/shard.ts';
import type { Census } from '../view/board-mirror.ts';

export interface CensusRequest {
  readonly tag: string;
  readonly ids: readonly PhotoId[];
}

/** Reads tag boards from their shard. Requests for one tag share a read, as its counters are the costly part. */
export function readCensuses(
  shard: Shard,
  requests: readonly CensusRequest[],
): Promise<(Census | Problem)[]> {
  const idsByTag = new Map<string, PhotoId[]>(requests.map(({ tag }) => [tag, []]));
  for (const { tag, ids } of requests) idsByTag.get(tag)?.push(...ids);
  const reads = new Map([...idsByTag].map(([tag, ids]) => [tag, readCensus(shard, tag, ids)]));
  return eachAlone(requests, ({ tag }) => reads.get(tag) as Promise<Census>);
}

async function readCensus(shard: Shard, tag: string, ids: readonly PhotoId[]): Promise<Census> {
  const stored = await readBoard(shard, tag, ids);
  const states = new Map(stored.entries.map(([photo, rating]) => [photo, rating ?? unrated]));
  return { counters: new Counters(stored), counted: (photo) => states.get(photo) ?? absent };
}
