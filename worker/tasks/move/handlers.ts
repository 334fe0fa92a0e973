import { withTurn } from '../../../cluster/admin/turn.ts';
import type { Cluster } from '../../../cluster/cluster.ts';
import { isProblem, Problem } from '../../../core/problem.ts';
import type { TaskHandlers } from '../task-handler.ts';
import { moveSlots } from './move-slots.ts';
import type { MoveContext } from './move-tracker.ts';
import { withMover } from './mover.ts';
import { settle } from './settle.ts';

export function moveHandlers(cluster: Cluster): TaskHandlers {
  return {
    move: (context: MoveContext) => moveSlots(cluster, context).catch(waitIfOvertaken),
    'move-cleanup': () =>
      withTurn(cluster.index, 'move', (turn) => withMover(cluster, turn, settle)).catch(waitIfOvertaken),
  };
}

/** A mover that another has overtaken has done no harm, and its task can go on later. */
function waitIfOvertaken(error: unknown): never {
  throw isProblem(error, 'stale_epoch') ? new Problem('busy', error.message) : error;
}
