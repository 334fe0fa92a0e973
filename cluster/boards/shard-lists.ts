import { slotOf } from '../../core/hash.ts';
import type { PhotoId } from '../../core/photo-id.ts';
import { Problem } from '../../core/problem.ts';
import { singleSlot } from '../../core/slot-map.ts';
import { compareKeys, type ListName, laterKey, listEnd, type SortKey } from '../../core/sort-key.ts';
import { type Scan, scanLists } from '../../shard-db/boards.ts';
import { batchedByShard } from '../shard-batchers.ts';
import type { Part, Topology } from '../topology.ts';
import type { Census } from '../view/board-mirror.ts';
import { readCensuses } from './stored-census.ts';

/** Up to this many keys are read outright, where a longer skip would first narrow itself down. */
export const shortSkip = 256;

/** Walking this many entries costs about a round trip. The longest step takes a small part of a second. */
const [cheapStep, longestStep] = [5000, 1_000_000];
const scansPerBatch = 64;
const censusesPerBatch = 128;

/** Boards as the shards hold them: a tag's on its one shard, or the global ones merged from all. */
export class ShardLists {
  readonly #topology: Topology;
  readonly #scan = batchedByShard(scanLists, scansPerBatch);
  readonly #census = batchedByShard(readCensuses, censusesPerBatch);

  constructor(topology: Topology) {
    this.#topology = topology;
  }

  /** A tag's counters, and how they count these photos. */
  census(tag: string, ids: readonly PhotoId[]): Promise<Census> {
    return this.#topology.onOwner(slotOf(tag), (shard) => this.#census(shard, { tag, ids }));
  }

  /** The next `take` keys of a list. */
  async read(tag: string | undefined, list: ListName, after: SortKey, take: number): Promise<SortKey[]> {
    return (await this.#scanParts({ tag, list, after, skip: 0, take })).slice(0, take);
  }

  /** The `above` keys of the ranking before `key`, and the `below` after it. */
  async around(tag: string | undefined, key: SortKey, above: number, below: number): Promise<SortKey[]> {
    const keys = await this.#scanParts({ tag, list: 'top', after: key, skip: 0, take: below, back: above });
    const middle = keys.findLastIndex((other) => compareKeys(other, key) < 0) + 1;
    return keys.slice(Math.max(0, middle - above), middle + below);
  }

  /**
   * The key that lies `count` places after `after`, or the list's end.
   *
   * Each of n shards names its key k places on, where n × k is at most what is left to skip. The lowest of
   * those is sure to be among the skipped, so its shard moves on by k. A long skip reads little more than `count` index
   * entries, and sends next to none of them.
   */
  skip(tag: string | undefined, list: ListName, after: SortKey, count: number): Promise<SortKey> {
    return this.#topology.retrying(async () => {
      if (compareKeys(after, listEnd) >= 0) return listEnd;
      const walkers = this.#partsOf(tag).map((part) => ({ part, at: after, ahead: listEnd }));
      let left = count;
      while (left > shortSkip) {
        const step = stepOf(left, walkers.length);
        const look = async (walker: (typeof walkers)[number]): Promise<void> => {
          const [key] = await scanAlone(walker.part, {
            tag,
            list,
            after: walker.at,
            skip: step - 1,
            take: 1,
          });
          walker.ahead = key ?? listEnd;
        };
        await Promise.all(walkers.map(look));
        while (true) {
          const lowest = walkers.reduce((a, b) => (compareKeys(a.ahead, b.ahead) <= 0 ? a : b));
          if (lowest.ahead === listEnd) return listEnd;
          lowest.at = lowest.ahead;
          left -= step;
          if (left < step * walkers.length) break;
          await look(lowest);
        }
      }
      const passed = walkers.map(({ at }) => at).reduce(laterKey);
      if (left === 0) return passed;
      const runs = await Promise.all(
        walkers.map(({ part, at }) => scanAlone(part, { tag, list, after: at, skip: 0, take: left })),
      );
      return laterKey(passed, merge(runs)[left - 1] ?? listEnd);
    });
  }

  #scanParts(scan: Omit<Scan, 'slots'>): Promise<SortKey[]> {
    return this.#topology.retrying(async () =>
      merge(
        await Promise.all(
          this.#partsOf(scan.tag).map(({ shard, slots }) => this.#scan(shard, { ...scan, slots })),
        ),
      ),
    );
  }

  #partsOf(tag: string | undefined): readonly Part[] {
    if (tag === undefined) return this.#topology.parts;
    const slot = slotOf(tag);
    return [{ shard: this.#topology.ownerOf(slot), slots: [singleSlot(slot)] }];
  }
}

/** A round of a skip ends with a step on each shard that goes unused. Shorter steps waste less, but take more trips. */
function stepOf(left: number, shards: number): number {
  const share = left / shards;
  const step = shards === 1 ? left : Math.max(share / 8, Math.min(share / 2, cheapStep));
  return Math.min(Math.ceil(step), longestStep);
}

/** A scan that may be long goes by itself, so that it holds up no short ones, and no write. */
async function scanAlone({ shard, slots }: Part, scan: Omit<Scan, 'slots'>): Promise<SortKey[]> {
  const [keys] = await scanLists({ ...shard, database: shard.database.slowLane }, [{ ...scan, slots }]);
  if (keys instanceof Problem) throw keys;
  return keys as SortKey[];
}

function merge(runs: SortKey[][]): SortKey[] {
  return runs.flat().sort(compareKeys);
}
