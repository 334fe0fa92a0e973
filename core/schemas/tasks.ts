import { type Static, Type } from '@sinclair/typebox';
import { limits } from '../limits.ts';

/** The queue that holds the cluster's own tasks. */
export const clusterQueue = 'rankshard';

export const taskStatuses = ['pending', 'running', 'done', 'failed', 'cancelled'] as const;
export type TaskStatus = (typeof taskStatuses)[number];

const strict = { additionalProperties: false } as const;
const status = Type.Unsafe<TaskStatus>({ type: 'string', enum: taskStatuses });
const textOrNull = Type.Unsafe<string | null>({ type: ['string', 'null'] });
const timeOrNull = Type.Unsafe<string | null>({ type: ['string', 'null'], format: 'date-time' });
const taskId = Type.Integer({ minimum: 1, maximum: Number.MAX_SAFE_INTEGER });
const attempt = Type.Integer({ minimum: 0, maximum: 2 ** 31 - 1 });
const lease = Type.Number({ minimum: 0.001, maximum: 86_400, default: 60, description: 'In seconds.' });

/** How far a task has come. Any other fields are the task's own, such as where to resume. */
export interface TaskProgress {
  readonly done: number;
  readonly total?: number;
  /** What is counted, in the plural. */
  readonly unit: string;
  readonly step?: string;
}

/** The content of one of the cluster's own tasks. Its kind chooses the handler. */
export interface ClusterTaskContent {
  readonly kind: string;
}

export const taskSchema = Type.Object({
  id: taskId,
  queue: Type.String(),
  key: textOrNull,
  content: Type.Unknown(),
  status,
  attempt: Type.Integer({ description: 'Rises with every claim; 0 before the first.' }),
  maxAttempts: Type.Integer(),
  progress: Type.Unknown(),
  result: Type.Unknown(),
  error: textOrNull,
  createdAt: Type.String({ format: 'date-time' }),
  runAt: Type.String({ format: 'date-time' }),
  leaseUntil: timeOrNull,
  finishedAt: timeOrNull,
});

export interface Task<Content = unknown, Progress = unknown, Result = unknown>
  extends Static<typeof taskSchema> {
  content: Content;
  progress: Progress | null;
  result: Result | null;
}

export const newTaskSchema = Type.Object(
  {
    content: Type.Unknown(),
    key: Type.Optional(
      Type.Unsafe<string | number>({
        type: ['string', 'integer'],
        minLength: 1,
        maxLength: limits.nameLength,
      }),
    ),
    runAt: Type.Optional(Type.String({ format: 'date-time' })),
    maxAttempts: Type.Optional(Type.Integer({ minimum: 1, maximum: 1000, description: '5 by default.' })),
  },
  strict,
);
export type NewTask = Static<typeof newTaskSchema>;

export const claimSchema = Type.Object(
  {
    limit: Type.Integer({ minimum: 1, maximum: limits.batchItems, default: 1 }),
    lease,
    wait: Type.Number({ minimum: 0, maximum: limits.waitSeconds, default: 0, description: 'In seconds.' }),
  },
  strict,
);
export type Claim = Static<typeof claimSchema>;

export const completionSchema = Type.Object(
  { id: taskId, attempt, result: Type.Optional(Type.Unknown()) },
  strict,
);
export type Completion = Static<typeof completionSchema>;

export const queueSchema = Type.Object({
  queue: Type.String(),
  pending: Type.Integer(),
  running: Type.Integer(),
  done: Type.Integer(),
  failed: Type.Integer(),
  cancelled: Type.Integer(),
});
export type QueueCounts = Static<typeof queueSchema>;
