import { freshWaitMs } from '../cluster/barrier.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { repeat } from '../cluster/repeat.ts';
import { sleep } from '../core/condition.ts';
import { limits } from '../core/limits.ts';
import { compareKeys, photoOfKey } from '../core/sort-key.ts';
import { beginRefill, finishRefill, type ShortList, shortLists } from '../index-db/lists.ts';

const lookMs = 500;

/** Refills the top and latest tables whenever they run short, until `signal` aborts. */
export function keepListsFull(cluster: Cluster, signal: AbortSignal): Promise<void> {
  return repeat('Refilling the top and latest tables', cluster.log, signal, async () => {
    for (const list of await shortLists(cluster.index)) await refillList(cluster, list, signal);
    await sleep(lookMs, signal);
  });
}

/**
 * Lowers a table's floor by `missing` photos. Copying them from the shards would race the relay. So the table
 * first starts to take in changes from below its floor, and then the shards restate those photos through their
 * outboxes, in order with every vote. The floor moves once all of that has arrived.
 */
async function refillList(
  cluster: Cluster,
  { name, floor, missing }: ShortList,
  signal: AbortSignal,
): Promise<void> {
  const { index, shardLists, writes, barrier } = cluster;
  const reach = await shardLists.skip(undefined, name, floor, missing);
  const refill = await beginRefill(index, name, floor, reach);
  if (refill === null) return;

  for (let after = floor, isFull = true; isFull; ) {
    signal.throwIfAborted();
    const page = await shardLists.read(undefined, name, after, limits.pageItems);
    const keys = page.filter((key) => compareKeys(key, reach) <= 0);
    await Promise.all(keys.map((key) => writes.restate({ id: photoOfKey(key) })));
    isFull = keys.length === limits.pageItems;
    after = keys.at(-1) ?? after;
  }
  await barrier.indexed(freshWaitMs, signal);
  await finishRefill(index, name, refill);
}
