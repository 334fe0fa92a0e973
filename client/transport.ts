export type HttpMethod = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** A call of one route, as values. A retry is given the same object, which is the client's own copy. */
export interface Call {
  readonly method: HttpMethod;
  /** As in `/v1/photos/{id}/rank`. */
  readonly route: string;
  /** Text for each `{name}` of the route. */
  readonly path: Readonly<Record<string, string>>;
  /** Text, as in a URL, or a list of it. */
  readonly query: Readonly<Record<string, string | string[] | undefined>>;
  /** What JSON can hold, or undefined. */
  readonly body: unknown;
  readonly signal: AbortSignal | undefined;
  readonly headers: Record<string, string> | undefined;
  /** Whether it may travel with others. */
  readonly mayBatch: boolean;
}

/** How calls reach a cluster: over HTTP, or by a function call. */
export interface Transport {
  /**
   * Makes one attempt. Gives the reply or a promise of it, or fails with a `RankshardError`. The call's signal
   * ends a read. A write that has begun runs to its end, since later writes may be waiting for that.
   */
  attempt(call: Call): unknown;
  /** How long after it was sent a write can take effect, if that has a limit. */
  readonly lateMs?: number;
  /** Whether an attempt may stop without ever ending. */
  readonly mayDropCalls?: boolean;
  /** Ends the attempts that wait for news, now and from now on. Only a client with this can be closed. */
  stopWaiting?(): void;
}
