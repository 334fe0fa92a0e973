import type { DerivedPart } from '../../core/schemas/repair.ts';
import type { Cluster } from '../cluster.ts';
import type { ClusterTask } from '../tasks/cluster-tasks.ts';

export interface InspectionContent {
  readonly kind: 'verify' | 'rebuild';
  readonly only?: readonly DerivedPart[] | undefined;
  readonly scheduled?: boolean;
}

export interface UserContent {
  readonly kind: 'void' | 'erase';
  readonly user: string;
}

/** Starts a task that covers everything up to now. Callers share one that has not begun yet. */
export function startTask(
  { tasks }: Cluster,
  content: InspectionContent | UserContent,
): Promise<ClusterTask> {
  return tasks.own.ensure(content, { onlyUnstarted: true });
}
