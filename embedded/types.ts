import type { Client } from '../client/client.ts';

/** pino's and `console`'s methods fit. Each gets a message, or some fields and then a message. */
export type Logger = Record<
  'debug' | 'info' | 'warn' | 'error',
  (first: object | string, message?: string) => void
>;

export interface EmbedOptions {
  /** The index database, which knows where the shards are. */
  readonly indexUrl: string;
  /** The cluster's Redis, if it has one. */
  readonly redisUrl?: string;
  /** What the calls may do, as if they came with a key of this role. `app` by default. */
  readonly role?: 'read' | 'app' | 'moderator' | 'monitor' | 'admin';
  /** Whether this process takes part in the background work. True by default. */
  readonly worker?: boolean;
  /** Without one, warnings and errors go to standard error. */
  readonly logger?: Logger;
  /** How often a call may be tried again. 4 by default. */
  readonly retries?: number;
  /** Memory for tag sets, boards and documents, in MiB. By default 384, and 32 bytes more for each photo. */
  readonly cacheMb?: number;
}

/** The client's methods, on an engine in this process. */
export interface Embedded extends Client {
  /** Finishes the calls under way, ends those that wait for news, and closes every connection. */
  close(): Promise<void>;
}
