import type { Cluster } from '../../../cluster/cluster.ts';
import type { TaskHandlers } from '../task-handler.ts';

export function moveHandlers(_cluster: Cluster): TaskHandlers {
  return {};
}
