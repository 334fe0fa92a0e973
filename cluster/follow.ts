import type { FeedMark } from '../core/marks.ts';
import { isProblem } from '../core/problem.ts';
import type { Feed, FeedBatch } from './feed.ts';
import type { Log } from './log.ts';
import { repeat } from './repeat.ts';

/** Keeps something in step with the feed. */
export interface Follower {
  readonly name: string;
  /** For a follower whose place can change under it: how long a quiet feed lasts before it starts afresh. */
  readonly restartMs?: number;
  /** Loads the state afresh, and says which batch it reflects. */
  start(): Promise<FeedMark>;
  /** Takes in the batches that follow `after`. Returns where to go on from, or undefined to start afresh. */
  apply(batches: readonly FeedBatch[], after: FeedMark): Promise<FeedMark | undefined> | FeedMark | undefined;
}

/** Runs a follower until `signal` aborts. Give `from` for one that has already started. */
export function follow(
  feed: Feed,
  follower: Follower,
  log: Log,
  signal: AbortSignal,
  from?: FeedMark,
): Promise<void> {
  let mark = from;
  let busyAtMs = performance.now();
  return repeat(follower.name, log, signal, async () => {
    mark ??= await follower.start();
    try {
      const batches = await feed.after(mark, signal);
      const isRestartDue = performance.now() > busyAtMs + (follower.restartMs ?? Infinity);
      if (batches.length === 0 && !isRestartDue) return;
      mark = batches.length > 0 ? await follower.apply(batches, mark) : undefined;
      busyAtMs = performance.now();
    } catch (error) {
      if (isProblem(error, 'rewound')) mark = undefined;
      throw error;
    }
  });
}
