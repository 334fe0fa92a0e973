import type { Database } from '../postgres/database.ts';
import type { Barrier } from './barrier.ts';
import type { Feed } from './feed.ts';
import type { Heads } from './heads.ts';
import type { Log } from './log.ts';
import type { Signals } from './signals.ts';
import type { Topology } from './topology.ts';

/** A process's links to the databases, on which everything else in a cluster is built. */
export interface Links {
  readonly index: Database;
  readonly topology: Topology;
  readonly heads: Heads;
  readonly feed: Feed;
  readonly barrier: Barrier;
  readonly signals: Signals;
  readonly log: Log;
  /** Aborts when the cluster closes. */
  readonly signal: AbortSignal;
  /** Hands over work that ends on `signal`, so that closing waits for it and its failure is logged. */
  inBackground(work: Promise<unknown>): void;
}
