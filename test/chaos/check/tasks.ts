import type { History, Stored } from '../history.ts';

/** Each task is stored once, each attempt goes to one claimer, and just one attempt finishes the task. */
export function* checkTasks(history: History, stored: Stored): Generator<string> {
  for (const { body, reply } of history.done(/^POST \/v1\/queues\/\w+\/tasks$/)) {
    const ids = stored.tasks.filter(({ key }) => key === body.key).map(({ id }) => id);
    if (`${ids}` !== `${reply.id}`)
      yield `${body.key} was acknowledged as ${reply.id}, but is stored as [${ids}]`;
  }

  const claimed = new Set<string>();
  for (const { id, attempt } of history.done(/\/claim$/).flatMap(({ reply }) => reply.items)) {
    if (claimed.has(`${id}.${attempt}`)) yield `attempt ${attempt} of task ${id} was handed out twice`;
    claimed.add(`${id}.${attempt}`);
  }

  const results = new Map(stored.tasks.map(({ id, result }) => [id, result]));
  for (const { body, reply } of history.done(/\/complete$/)) {
    const result = results.get(reply.id);
    if (result !== body.result)
      yield `task ${reply.id} was completed with ${body.result}, but holds ${result}`;
  }
  for (const { id, status, attempt, result } of stored.tasks) {
    if (status !== 'done' || attempt !== result)
      yield `task ${id} ends ${status}, with ${result} from attempt ${attempt}`;
  }
}
