import { withTurn } from '../../../cluster/admin/turn.ts';
import type { Cluster } from '../../../cluster/cluster.ts';
import { assertRejoined, beingHealed, endHealing, healingTask } from '../../../cluster/repair/healing.ts';
import { Inspection } from '../../../cluster/repair/inspection.ts';
import type { InspectionContent } from '../../../cluster/repair/start.ts';
import { type InspectionProgress, runSteps } from '../../../cluster/repair/steps.ts';
import type { DerivedPart, Findings } from '../../../core/schemas/repair.ts';
import { announceRepair, countRepairs } from '../../../index-db/repair.ts';
import type { Healing } from '../../../index-db/repair-healing.ts';
import type { TaskContext, TaskHandler } from '../task-handler.ts';
import { reporting } from './reporting.ts';

type Context = TaskContext<unknown, InspectionProgress>;

/** Compares everything derived with a recount, and changes nothing. */
export function verify(cluster: Cluster): TaskHandler<InspectionContent, InspectionProgress> {
  return async (context) => {
    await waitOutHealing(cluster);
    return runChecks(cluster, context, context.task.content.only);
  };
}

/** Repairs whatever differs from a recount. */
export function rebuild(cluster: Cluster): TaskHandler<InspectionContent, InspectionProgress> {
  return async (context) => {
    const { content, progress, attempt } = context.task;
    const unhealed = await waitOutHealing(cluster);
    const findings = await repair(cluster, context, content.only);
    // A proxy may have loaded damage that is gone by now, or that an attempt repaired just before it was cut short.
    // Only a scheduled rebuild with no sign of either leaves the proxies' memory warm.
    if (!content.scheduled || findings.total > 0 || attempt > 1) await announceRepair(cluster.index);
    // A whole rebuild stands in for a healing that failed, if it began after the restore.
    if (unhealed && !content.only && !progress) await endHealing(cluster, unhealed);

    if (findings.total === 0) return findings;
    await countRepairs(cluster.index, findings.parts);
    if (content.scheduled) {
      cluster.log.error(
        findings,
        `The scheduled rebuild found ${findings.total} differences, and repaired them.`,
      );
    }
    return findings;
  };
}

/** The rebuild that follows a restore. Fresh reads fail until it has ended. */
export function heal(cluster: Cluster): TaskHandler<{ readonly number: number }, InspectionProgress> {
  return async (context) => {
    const healing = await assertRejoined(cluster);
    // A later restore has a task of its own, which does all that this one would.
    if (healing?.number !== context.task.content.number) return null;
    const findings = await repair(cluster, context);
    await announceRepair(cluster.index);
    await endHealing(cluster, healing);
    cluster.log.warn(findings.parts, `Healing has ended. Differences repaired: ${findings.total}.`);
    return findings;
  };
}

function repair(cluster: Cluster, context: Context, only?: readonly DerivedPart[]): Promise<Findings> {
  return withTurn(cluster.index, 'rebuild', ({ holder, signal }) =>
    runChecks(cluster, { ...context, signal: AbortSignal.any([context.signal, signal]) }, only, holder),
  );
}

async function runChecks(
  cluster: Cluster,
  context: Context,
  only: readonly DerivedPart[] | undefined,
  turnHolder?: string,
): Promise<Findings> {
  const { task, signal } = context;
  const inspection = new Inspection(cluster, {
    taskId: task.id,
    signal,
    turnHolder,
    soFar: task.progress?.findings,
  });
  try {
    await reporting(context, runSteps(inspection, only, task.progress));
    return inspection.findings;
  } finally {
    await inspection.close();
  }
}

/** Throws `busy` while a healing runs. Returns one whose task has failed or was cancelled. */
async function waitOutHealing(cluster: Cluster): Promise<Healing | null> {
  const healing = await assertRejoined(cluster);
  if (healing && (await healingTask(cluster, healing)).finishedAt === null) throw beingHealed();
  return healing;
}
