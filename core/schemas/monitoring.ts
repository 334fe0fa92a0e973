import { type Static, Type } from '@sinclair/typebox';
import { Nullable, OneOf } from './common.ts';
import type { Findings } from './repair.ts';
import { Task } from './tasks.ts';

const Count = Nullable(Type.Integer());
const Names = Type.Array(Type.String());
const up = Type.Boolean({ description: 'Whether it serves. One that is read-only does not' });
const writable = Nullable(
  Type.Boolean({ description: 'Whether it takes writes; null if it does not answer' }),
);

const state = OneOf(['up', 'draining', 'no writes', 'down']);

const Action = Type.Object(
  {
    kind: OneOf(['add', 'drain', 'keep', 'rebalance', 'abort', 'verify', 'rebuild', 'retry', 'cancel']),
    shard: Type.Optional(Type.String()),
    task: Type.Optional(Type.Integer()),
  },
  { title: 'Action' },
);
export type Action = Static<typeof Action>;

const Notice = Type.Object({
  level: OneOf(['problem', 'warning']),
  text: Type.String(),
  remedies: Type.Array(Action, { description: 'What the text advises, as far as that is possible now' }),
});
export type Notice = Static<typeof Notice>;

const Damage = Type.Unsafe<Findings>(
  Type.Object(
    {
      total: Type.Integer(),
      parts: Type.Object({}, { additionalProperties: Type.Integer() }),
      differences: Type.Array(Type.Object({ part: Type.String(), detail: Type.String() })),
    },
    { description: 'What verify found, in the parts that no rebuild or verify has been through since' },
  ),
);

const Move = Type.Object({
  state: OneOf(['moving', 'waiting', 'stuck', 'ended']),
  holdUp: Nullable(Type.String({ description: 'What it waits for, in words' })),
  task: { ...Nullable(Task), description: 'Null while the index database is down, or only cleanup is left' },
  shards: { ...Names, description: 'Those that have a part in the range under way' },
  waitingFor: { ...Names, description: 'The databases that are down, or take no writes' },
});

export const ShardStatus = Type.Object({
  name: Type.String(),
  address: Type.Optional(Type.String({ description: 'Host, port and database. Only an admin sees it' })),
  weight: Type.Number(),
  slots: Type.Integer(),
  ranges: Type.Array(Type.Object({ from: Type.Integer(), to: Type.Integer() })),
  draining: Type.Boolean({ description: 'Whether it is to leave the cluster' }),
  state,
  up,
  writable,
  clockSkewMs: { ...Count, description: "How far its clock is ahead of the index database's" },
  photos: Count,
  bytes: Count,
  votesCast: { ...Count, description: 'Rises by one for each vote that is cast or changed' },
  relayLagMs: { ...Count, description: 'The age of its oldest write that is not in the index database yet' },
  boardLagMs: {
    ...Count,
    description: 'The age of the oldest feed batch that its tag boards have not taken in',
  },
});
export type ShardStatus = Static<typeof ShardStatus>;

export const ClusterStatus = Type.Object({
  healthy: Type.Boolean(),
  problems: Type.Array(Type.String(), { description: 'What is wrong, what still works, and what to do' }),
  warnings: Type.Array(Type.String(), {
    description: 'Risks in a cluster that is working, such as fsync = off',
  }),
  notices: Type.Array(Notice, { description: 'The problems and warnings, with their remedies' }),
  actions: Type.Array(Action, { description: 'What an admin can do to the shards now' }),
  index: Type.Object({ state, up, writable, feedPosition: Count, hasWorker: Type.Boolean() }),
  shards: Type.Array(ShardStatus),
  tasks: Nullable(
    Type.Object(
      { pending: Type.Integer(), running: Type.Integer(), failed: Type.Integer() },
      { description: "The cluster's own tasks" },
    ),
  ),
  move: Nullable(Move),
  halfDrained: { ...Names, description: 'The shards whose drain has stopped before its end' },
  lastVerify: Nullable(Task),
  lastRebuild: Nullable(Task),
  damage: Nullable(Damage),
  view: Type.Optional(
    Type.Object(
      { lagMs: Type.Integer(), warm: Type.Boolean(), bytes: Type.Integer(), fixedBytes: Type.Integer() },
      { description: 'The memory of the proxy that answered' },
    ),
  ),
});
export type ClusterStatus = Static<typeof ClusterStatus>;

export const TaskOverview = Type.Object({
  unfinished: Type.Array(Task, { description: 'The first ten that are running, and the first ten pending' }),
  last: Type.Array(Task, { description: 'The last of each kind to have ended, the latest first' }),
});
export type TaskOverview = Static<typeof TaskOverview>;
