import { weighedShards, withNames } from '../../../cluster/admin/plan.ts';
import { type Turn, withTurn } from '../../../cluster/admin/turn.ts';
import { freshWaitMs } from '../../../cluster/barrier.ts';
import type { Cluster } from '../../../cluster/cluster.ts';
import { planTransfers } from '../../../core/planner.ts';
import { isProblem, Problem } from '../../../core/problem.ts';
import type { MoveContent, MoveProgress, MoveResult } from '../../../core/schemas/shards.ts';
import { countSlots } from '../../../core/slot-map.ts';
import { removeShard } from '../../../index-db/move-shards.ts';
import { sizeRange } from '../../../shard-db/move.ts';
import type { TaskContext } from '../task-handler.ts';
import { withMover } from './mover.ts';
import { RangeMove } from './range-move.ts';
import { settle } from './settle.ts';

type MoveContext = TaskContext<MoveContent, MoveProgress>;

/** Enough to outweigh a range's fixed costs, and few enough that its snapshots last only seconds. */
const defaultRowsPerRange = 1_000_000;

/** One attempt at a move task: it settles what came before, and moves range after range until none is left. */
export function moveSlots(
  cluster: Cluster,
  context: MoveContext,
  rowsPerRange = defaultRowsPerRange,
): Promise<MoveResult> {
  const { tasks, topology, heads, index } = cluster;
  const { drain } = context.task.content;

  return withTurn(index, 'move', async (turn) => {
    await topology.refresh();
    // A shard that has no slots can leave even if it is gone for good.
    const emptied = topology.shards.find(({ id }) => id === drain && topology.map.rangesOf(id).length === 0);
    if (emptied && !(await heads.read(emptied).catch(() => false)))
      await removeShard(index, turn.holder, emptied.id);
    await withMover(cluster, turn, settle);

    // It waits for the turn. So it runs only if this attempt dies or fails, even if no other attempt follows.
    const cleanup = await tasks.own.enqueue({ kind: 'move-cleanup' });
    const result = await moveRanges(cluster, turn, context, rowsPerRange);
    if (drain !== undefined) await removeShard(index, turn.holder, drain);
    await tasks.cancel(cleanup.id).catch((error) => isProblem(error, 'conflict') || Promise.reject(error));
    return result;
  });
}

async function moveRanges(
  cluster: Cluster,
  turn: Turn,
  { task, report, signal: taskSignal }: MoveContext,
  rowsPerRange: number,
): Promise<MoveResult> {
  const { topology, barrier } = cluster;
  const signal = AbortSignal.any([taskSignal, turn.signal]);
  let { done = 0, rows = 0 } = task.progress ?? {};
  const start = { atMs: performance.now(), done };

  while (true) {
    signal.throwIfAborted();
    const shards = await weighedShards(cluster, task.content.drain);
    const transfers = planTransfers(topology.map.ranges, shards);
    const [next] = transfers;
    if (!next) return { slots: done, rows };
    // If a relay is stuck, this attempt ends here, and leaves the turn to the rebuild that will mend it.
    await barrier.indexed(freshWaitMs).catch((error) => {
      throw error instanceof Problem
        ? new Problem(error.code, error.message, { retryAfterSeconds: 2 })
        : error;
    });

    const range = { ...next, ...(await sizeRange(topology.ownerOf(next.from), next, rowsPerRange)) };
    const total = done + countSlots(transfers);
    const msEach = done > start.done ? (performance.now() - start.atMs) / (done - start.done) : null;
    const endMs = msEach && performance.now() + msEach * (total - done);
    await withMover(cluster, turn, (mover) =>
      new RangeMove(mover, range, signal).run((step, movedRows) => {
        if (step === 'tidying') done += countSlots([range]);
        rows += movedRows;
        const secondsLeft = endMs && Math.max(0, Math.ceil((endMs - performance.now()) / 1000));
        return report({
          done,
          total,
          unit: 'slots',
          rows,
          secondsLeft,
          step,
          range: withNames(range, shards),
        });
      }),
    );
  }
}
