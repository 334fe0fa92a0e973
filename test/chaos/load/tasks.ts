import type { Client } from './client.ts';

export const queuePath = '/v1/queues/chaos';

export async function addTask(client: Client): Promise<void> {
  const key = `task-${client.history.calls.length}`;
  await client.ask('POST', `${queuePath}/tasks`, { key, content: key, maxAttempts: 1000 });
}

/** Claims tasks under a lease that faults outlast, and completes each with its attempt as the result. */
export async function workOnTasks(client: Client): Promise<void> {
  const { outcome, reply } = await client.call('POST', `${queuePath}/claim`, { limit: 10, lease: 1 });
  for (const { id, attempt } of outcome === 'done' ? reply.items : []) {
    client.roam();
    await client.call('POST', `/v1/tasks/${id}/complete`, { attempt, result: attempt });
  }
}
