import type { FastifyRequest } from 'fastify';
import { errorText } from '../../cluster/tasks/error-text.ts';
import { pageOfQueues, pageOfTasks } from '../../cluster/tasks/task-pages.ts';
import { onlyForWorkers, reservedQueue } from '../../cluster/tasks/task-problems.ts';
import { taskToStore } from '../../cluster/tasks/task-to-store.ts';
import { checker, checkJsonSize } from '../../core/check.ts';
import { limits } from '../../core/limits.ts';
import { orProblem, Problem } from '../../core/problem.ts';
import {
  type ClusterTaskContent,
  Completion,
  cancelTaskSchema,
  claimSchema,
  clusterQueue,
  completeTaskSchema,
  completeTasksSchema,
  enqueueSchema,
  extendTaskSchema,
  failTaskSchema,
  getTaskSchema,
  listQueuesSchema,
  listTasksSchema,
  NewTask,
  retryTaskSchema,
} from '../../core/schemas/tasks.ts';
import { type Api, route } from '../api.ts';
import type { ProxyDeps } from '../deps.ts';
import { isAdmin } from '../keys.ts';
import { bodyIsOptional } from '../optional-body.ts';
import { orError } from '../problems.ts';
import { sendJson } from '../send-json.ts';
import { sendTasks } from '../send-tasks.ts';
import { taskFor } from '../task-for.ts';
import { waitSignals } from '../waiting.ts';

const checkNewTask = checker(NewTask);
const checkCompletion = checker(Completion);

/** The cluster's tasks that an app can start, and so may watch. */
const kindsForApps = ['erase', 'void'];

export function taskRoutes(app: Api, { tasks }: ProxyDeps): void {
  const signalFor = waitSignals(app);
  const queueOf = async ({ params }: FastifyRequest): Promise<string> =>
    (await tasks.get((params as { id: number }).id)).queue;
  const guardTask = async (request: FastifyRequest): Promise<void> => {
    if (!isAdmin(request)) assertMayUse(request, await queueOf(request));
  };
  const guardAttempt = async (request: FastifyRequest): Promise<void> =>
    assertMayWorkOn(await queueOf(request));

  app.post('/queues/:queue/tasks', route('app', enqueueSchema), async (request, reply) => {
    const { params, body } = request;
    assertMayUse(request, params.queue);
    const toStore = (item: unknown) => taskToStore(params.queue, checkNewTask(item));
    if (!Array.isArray(body)) {
      const [created, task] = theOne(await tasks.enqueue([toStore(body)]));
      return sendJson(reply.code(created ? 201 : 200), JSON.stringify(await tasks.whole(task)));
    }
    const answers = await withGoodItems(body, toStore, (good) => tasks.enqueue(good));
    const items = answers.map((answer) => orError(answer instanceof Problem ? answer : answer[1]));
    return sendTasks(reply.code(201), tasks, { items });
  });

  app.post(
    '/queues/:queue/claim',
    { ...route('app', claimSchema), ...bodyIsOptional },
    async (request, reply) => {
      const { params, body } = request;
      assertMayWorkOn(params.queue);
      const items = await tasks.claim(params.queue, body, signalFor(reply, body.wait));
      return sendTasks(reply, tasks, { items });
    },
  );

  app.post('/tasks/:id/complete', route('app', completeTaskSchema), async (request) => {
    const completion = withinLimit({ id: request.params.id, ...request.body });
    return tasks.whole(theOne(await tasks.complete([completion], { withClusterTasks: false })));
  });

  app.post('/tasks/complete', route('app', completeTasksSchema), async (request, reply) => {
    const answers = await withGoodItems(
      request.body,
      (item) => withinLimit(checkCompletion(item)),
      (good) => tasks.complete(good, { withClusterTasks: false }),
    );
    return sendTasks(reply, tasks, { items: answers.map((answer) => orError(answer)) });
  });

  app.post(
    '/tasks/:id/fail',
    { ...route('app', failTaskSchema), preValidation: cleanError, preHandler: guardAttempt },
    ({ params, body }) =>
      tasks.fail({ id: params.id, attempt: body.attempt }, body.error, { final: body.final }),
  );

  app.post(
    '/tasks/:id/extend',
    { ...route('app', extendTaskSchema), preHandler: guardAttempt },
    ({ params, body }) => {
      checkJsonSize(body.progress ?? null, 'progress', limits.contentBytes);
      return tasks.extend({ id: params.id, attempt: body.attempt }, body.lease, body.progress);
    },
  );

  app.post(
    '/tasks/:id/cancel',
    { ...route('app', cancelTaskSchema), ...bodyIsOptional, preHandler: guardTask },
    ({ params, body }) => tasks.cancel(params.id, body.attempt),
  );

  app.post(
    '/tasks/:id/retry',
    { ...route('app', retryTaskSchema), ...bodyIsOptional, preHandler: guardTask },
    ({ params, body }) => tasks.retry(params.id, body.attempt),
  );

  app.get('/tasks/:id', route('app', getTaskSchema), async (request) => {
    const task = await tasks.get(request.params.id);
    const kind = (task.content as ClusterTaskContent | null)?.kind ?? '';
    if (!kindsForApps.includes(kind)) assertMayUse(request, task.queue);
    return taskFor(request, task);
  });

  app.get('/queues', route('app', listQueuesSchema), (request) =>
    pageOfQueues(tasks, isAdmin(request), request.query),
  );

  app.get('/queues/:queue/tasks', route('app', listTasksSchema), async (request, reply) => {
    assertMayUse(request, request.params.queue);
    return sendTasks(reply, tasks, await pageOfTasks(tasks, request.params.queue, request.query));
  });
}

function assertMayUse(request: FastifyRequest, queue: string): void {
  if (queue === clusterQueue && !isAdmin(request)) throw reservedQueue();
}

function assertMayWorkOn(queue: string): void {
  if (queue === clusterQueue) throw onlyForWorkers();
}

/** Runs before the body is checked, which would refuse a NUL. */
async function cleanError({ body }: { body: unknown }): Promise<void> {
  const failure = body as { error?: unknown } | null | undefined;
  if (typeof failure?.error === 'string') failure.error = errorText(failure.error);
}

function withinLimit(completion: Completion): Completion {
  checkJsonSize(completion.result ?? null, 'result', limits.contentBytes);
  return completion;
}

function theOne<Result>([result]: (Result | Problem)[]): Result {
  if (result instanceof Problem) throw result;
  return result as Result;
}

/** Sends the items that pass `check` on in one call, and answers the others with their problems, all in order. */
async function withGoodItems<Good, Result>(
  items: unknown[],
  check: (item: unknown) => Good,
  call: (good: Good[]) => Promise<(Result | Problem)[]>,
): Promise<(Result | Problem)[]> {
  const checked = items.map((item) => orProblem(() => check(item)));
  const results = await call(checked.filter((item): item is Good => !(item instanceof Problem)));
  let next = 0;
  return checked.map((item) => (item instanceof Problem ? item : (results[next++] as Result | Problem)));
}
