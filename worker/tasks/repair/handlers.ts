import type { Cluster } from '../../../cluster/cluster.ts';
import type { TaskHandlers } from '../task-handler.ts';
import { eraseUser } from './erase.ts';
import { heal, rebuild, verify } from './rebuild.ts';
import { rerate } from './rerate.ts';

export function repairHandlers(cluster: Cluster): TaskHandlers {
  return {
    verify: verify(cluster),
    rebuild: rebuild(cluster),
    heal: heal(cluster),
    rerate: rerate(cluster),
    void: eraseUser(cluster),
    erase: eraseUser(cluster),
  };
}
