import { holdsSlot, type SlotRange } from '../../../core/slot-map.ts';
import { assignSlots } from '../../../index-db/move-shards.ts';
import type { Grant, MovePart, MovingShard } from '../../../shard-db/move.ts';
import type { Mover } from './mover.ts';

/**
 * Ends the move that these shards have a part in, wherever it stands: one that is past its commit point is
 * finished, and any other is undone. Success, abort and crash all end here.
 *
 * What cannot wait is done even while a shard is down: the fence is lifted, and the source stops keeping WAL.
 * Rows are deleted only when all has gone well, for until then either copy may be the one that is needed.
 */
export async function settle(mover: Mover, shards: readonly MovingShard[] = mover.shards): Promise<void> {
  const failures: unknown[] = [];
  const note = (error: unknown): void => void failures.push(error);
  const halted = await Promise.all(
    shards.map(async (shard) => ({ shard, part: await shard.halt().catch(note) })),
  );
  const involved = halted.flatMap(({ shard, part }) => (part ? [{ shard, part }] : []));

  for (const { shard, part } of involved) await finish(mover, shard, part).catch(note);
  for (const role of ['target', 'source']) {
    for (const { shard, part } of involved) if (part.role === role) await shard.stopReplication().catch(note);
  }
  if (failures.length > 0) throw failures[0];

  const { topology } = mover.cluster;
  await topology.refresh();
  for (const { shard, part } of involved) {
    // A target that was restored to the middle of its copy does not own the slots, yet has all that is left of them.
    if (topology.map.ownerOf(part.from) !== shard.id) await shard.purge();
    await shard.end();
  }
}

/** Gives released slots to the target, and then tells the proxies. */
export async function handOver(
  { cluster, turn }: Mover,
  source: MovingShard,
  target: MovingShard | undefined,
  { from, to, epoch }: SlotRange & { readonly epoch: number },
  grant: Grant,
): Promise<void> {
  // If the target has left or lost its copy, the source's copy is still whole.
  for (const heir of target ? [target, source] : [source]) {
    const range = { from, to, shard: heir.id, epoch: heir === target ? epoch : source.epoch };
    if (await heir.grant(grant, range.epoch)) return assignSlots(cluster.index, turn.holder, range);
  }
  throw new Error(`Neither ${source.name} nor its target holds the slots from ${from} to ${to}.`);
}

async function finish(mover: Mover, source: MovingShard, part: MovePart): Promise<void> {
  if (!part.released) return;
  const { topology } = mover.cluster;
  await topology.refresh();
  const owner = topology.ownerOf(part.from);
  if (owner.id !== source.id) {
    // The map is not enough: a target that has failed over since may have lost the grant, and some rows with it.
    const { ranges } = await mover.cluster.heads.read(owner);
    if (ranges.some((range) => holdsSlot(range, part.from))) return;
  }
  const target = mover.shards.find(({ id }) => id === part.peer);
  await handOver(mover, source, target, part, part.released);
}
