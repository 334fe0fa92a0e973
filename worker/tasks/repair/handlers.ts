import type { Cluster } from '../../../cluster/cluster.ts';
import type { TaskHandlers } from '../task-handler.ts';

export function repairHandlers(_cluster: Cluster): TaskHandlers {
  return {};
}
