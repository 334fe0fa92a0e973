import { isProblem } from '../../core/problem.ts';
import type { MoveContent, Plan, PlannedMove, Rebalance } from '../../core/schemas/shards.ts';
import type { Task } from '../../core/schemas/tasks.ts';
import { setWeights } from '../../index-db/shards.ts';
import type { Cluster } from '../cluster.ts';
import { checkedPlan, shardNamed, unfinishedMoves, weighedShards } from './plan.ts';

/** Stores new weights, if there are any, and starts to move slots until each shard has its share. */
export async function rebalance(cluster: Cluster, { weights = {}, dryRun }: Rebalance): Promise<PlannedMove> {
  const shards = await weighedShards(cluster);
  const changed = Object.entries(weights).map(([name, weight]) => ({ ...shardNamed(name, shards), weight }));
  const plan = await checkedPlan(
    cluster,
    shards.map((shard) => changed.find(({ id }) => id === shard.id) ?? shard),
  );
  if (dryRun) return { plan, task: null };
  if (changed.length > 0) await setWeights(cluster.index, changed);
  return startMove(cluster, plan);
}

/** Starts to move all of a shard's slots away. The task then removes it. */
export async function drainShard(cluster: Cluster, name: string, dryRun?: boolean): Promise<PlannedMove> {
  await cluster.topology.refresh();
  const { id } = shardNamed(name, cluster.topology.shards);
  const plan = await checkedPlan(cluster, await weighedShards(cluster, id));
  return dryRun ? { plan, task: null } : startMove(cluster, plan, id);
}

/** A task that has begun may have made its last plan already, so only one that has not will do. */
export async function startMove({ tasks }: Cluster, plan: Plan, drain?: number): Promise<PlannedMove> {
  return {
    plan,
    task: await tasks.own.ensure<MoveContent>({ kind: 'move', drain }, { onlyUnstarted: true }),
  };
}

/** Cancels every move. When the task that it returns is done, nothing is left of them. */
export async function abortMoves(cluster: Cluster): Promise<{ aborted: number[]; task: Task }> {
  const aborted: number[] = [];
  for (const { id } of await unfinishedMoves(cluster)) {
    try {
      aborted.push((await cluster.tasks.cancel(id)).id);
    } catch (error) {
      // It has just ended by itself.
      if (!isProblem(error, 'conflict', 'stale_attempt')) throw error;
    }
  }
  return { aborted, task: await cluster.tasks.own.ensure({ kind: 'move-cleanup' }, { onlyUnstarted: true }) };
}

/** The move that is running, or else the next. */
export async function currentMove(cluster: Cluster): Promise<Task | null> {
  const moves = await unfinishedMoves(cluster);
  return moves.find(({ status, progress }) => status === 'running' && progress) ?? moves[0] ?? null;
}
