export { RankshardError } from './error.ts';
export type { FollowOptions } from './follow.ts';
export { Rankshard } from './rankshard.ts';
export type { components, operations, paths } from './schema.ts';
export type { ClientOptions } from './transport.ts';
export type { FeedRecord, NewPhoto, NewTask, Photo, Problem, Standing, Task, VoteReply } from './types.ts';
export type { TaskContext, TaskHandler, WorkOptions } from './work.ts';
