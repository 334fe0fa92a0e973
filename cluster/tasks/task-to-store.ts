import { checkJsonSize } from '../../core/check.ts';
import { limits } from '../../core/limits.ts';
import { Problem } from '../../core/problem.ts';
import type { NewTask } from '../../core/schemas/tasks.ts';
import type { TaskToStore } from '../../index-db/tasks.ts';

const lastMs = Date.UTC(10_000, 0) - 1;

/** Checks what a new task's schema cannot, and fills in the defaults. */
export function taskToStore(queue: string, { content, key, runAt, maxAttempts = 5 }: NewTask): TaskToStore {
  checkJsonSize(content, 'content', limits.contentBytes);
  const runAtMs = runAt === undefined ? undefined : Date.parse(runAt);
  if (runAtMs !== undefined && !(runAtMs <= lastMs)) {
    throw new Problem('invalid', 'runAt must be a time such as 2027-01-01T08:00:00Z.');
  }
  return { queue, content, key: key?.toString(), runAtMs, maxAttempts };
}
