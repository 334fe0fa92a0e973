import { checkJsonSize } from '../../core/check.ts';
import { limits } from '../../core/limits.ts';
import type { NewTask } from '../../core/schemas/tasks.ts';
import { parseTime } from '../../core/time.ts';
import type { TaskToStore } from '../../index-db/tasks.ts';

/** Checks what a new task's schema cannot, and fills in the defaults. */
export function taskToStore(queue: string, { content, key, runAt, maxAttempts = 5 }: NewTask): TaskToStore {
  checkJsonSize(content, 'content', limits.contentBytes);
  const runAtMs = runAt === undefined ? undefined : parseTime(runAt, 'runAt');
  return { queue, content, key: key?.toString(), runAtMs, maxAttempts };
}
