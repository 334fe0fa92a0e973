import { setMaxListeners } from 'node:events';
import { json as readJson } from 'node:stream/consumers';
import { RankshardError } from '../client/error.ts';
import type { Call, Transport } from '../client/transport.ts';
import type { Cluster } from '../cluster/open.ts';
import type { Role } from '../core/key.ts';
import { limits } from '../core/limits.ts';
import { ShownPhoto } from '../core/photo.ts';
import { Problem } from '../core/problem.ts';
import type { Caller } from '../operations/caller.ts';
import { bodyTooLarge, parseBody } from '../operations/input.ts';
import { Created, internalProblem, problemFor, retryAfterOf, toJson } from '../operations/results.ts';
import { operations, type TableEntry } from '../operations/table.ts';

interface Target {
  readonly operation: TableEntry;
  /** Makes a result the caller's own, as it would be after HTTP. */
  readonly copy: (result: unknown) => unknown;
}

/** By route, and then by method. */
const targets = new Map<string, Record<string, Target>>();
for (const operation of operations) {
  const { path, method } = operation;
  targets.set(path, { ...targets.get(path), [method]: { operation, copy: copierFor(operation) } });
}

/** Carries the client's calls straight to the operations. */
export class DirectTransport implements Transport {
  readonly #cluster: Cluster;
  readonly #role: Role;
  readonly #closing = new AbortController();

  constructor(cluster: Cluster, role: Role) {
    this.#cluster = cluster;
    this.#role = role;
    setMaxListeners(0, this.#closing.signal);
  }

  attempt({ method, route, path, query, body, signal }: Call): unknown {
    try {
      const target = targets.get(route)?.[method];
      if (!target) return this.#health(`${method} ${route}`);
      const { operation, copy } = target;
      const caller: Caller = { role: this.#role, keyHash: 'embedded', leaving: () => this.#leaving(signal) };
      const input = operation.admit(caller, { params: path, query, body: received(body) });
      const result = operation.run(this.#cluster, caller, input);
      return result instanceof Promise
        ? result.then(copy).catch((error) => Promise.reject(this.#failure(error)))
        : copy(result);
    } catch (error) {
      throw this.#failure(error);
    }
  }

  stopWaiting(): void {
    this.#closing.abort();
  }

  /** The two routes that are about the process, and so are no operations. */
  #health(route: string): object {
    if (route === 'GET /healthz') return { ok: true };
    if (route === 'GET /readyz') return { ok: true, lagMs: Math.round(this.#cluster.view.lag.ms) };
    throw new Problem('not_found', 'There is no such route.');
  }

  #leaving(signal: AbortSignal | undefined): AbortSignal {
    return signal ? AbortSignal.any([signal, this.#closing.signal]) : this.#closing.signal;
  }

  #failure(error: unknown): RankshardError {
    const { log } = this.#cluster;
    if (!(error instanceof Problem)) log.error({ err: error }, 'A call failed.');
    return toClientError(error, this.#role);
  }
}

export function toClientError(error: unknown, role: Role): RankshardError {
  const problem = error instanceof Problem ? error : internalProblem();
  const { code, detail, status } = problemFor({ role }, problem);
  const seconds = retryAfterOf(problem);
  const cause = problem === error ? undefined : error;
  return new RankshardError(code, detail, { status, retryAfterMs: seconds && seconds * 1000, cause });
}

/** A body under the same limits as over HTTP. */
function received(body: unknown): unknown {
  if (body === undefined) return undefined;
  const json = JSON.stringify(body);
  if (Buffer.byteLength(json) > limits.bodyBytes) throw bodyTooLarge();
  return parseBody(json);
}

/** A standing or a photo's document is made anew for each call, and in less time than JSON would take to copy it. */
function copierFor({ output }: TableEntry): Target['copy'] {
  if (!output) return () => undefined;
  if (output.title === 'Standing') return (result) => result;
  return (result) => {
    const { items } = result as { items?: unknown };
    if (Array.isArray(items) && items.every((item) => item instanceof ShownPhoto))
      return { ...(result as object), items: items.map(({ document }) => document) };
    const json = toJson(result instanceof Created ? result.value : result);
    return typeof json === 'string' ? JSON.parse(json) : readJson(json);
  };
}
