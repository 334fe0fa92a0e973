import { RankshardError } from '../error.ts';
import type { Call } from '../transport.ts';
import { limits } from './limits.ts';
import type { HttpRequest } from './runtime.ts';

/** What a batch made of one call: its reply or its `RankshardError`. Undefined means that it has to go alone. */
type Outcome = object | undefined;

/** How the calls of one route travel together. They must be safe to repeat. */
export interface Batches<Item> {
  /** The call as an item, if a batch gives it the answer that it would get alone. */
  itemOf(call: Call): Item | undefined;
  /** The query string that the calls of one batch share. */
  groupOf(call: Call): string;
  /** The most that an item adds to a batch's body. */
  mostBytes(item: Item): number;
  /** How many go in one batch, if fewer than the proxy takes. `unanswered` counts this route's calls, these among them. */
  mostItems?(group: string, unanswered: number): number;
  request(items: Item[], group: string, first: Call): HttpRequest;
  /** What the reply to a batch holds for each of its items, in order. */
  outcomes(reply: unknown, items: Item[]): Outcome[];
  /** Whether some calls of a batch that failed as a whole might have succeeded alone. */
  mayBeOneCallsFault(error: RankshardError): boolean;
}

export interface Sender {
  endOfTurn(): Promise<unknown>;
  alone(call: Call): Promise<unknown>;
  together(request: HttpRequest, first: Call): Promise<unknown>;
}

interface Waiting<Item> {
  readonly call: Call;
  readonly item: Item;
  readonly resolve: (reply: unknown) => void;
  readonly reject: (error: unknown) => void;
}

const envelopeBytes = 100;

/**
 * Sends the calls of one turn of the event loop together, a batch for each query. Each call has its own reply or
 * error, as if it had gone alone. No call waits for an earlier batch to end.
 */
export class Batcher<Item> {
  readonly #sender: Sender;
  readonly #batches: Batches<Item>;
  /** This turn's calls, by group. */
  #groups = new Map<string, Waiting<Item>[]>();
  /** The calls of the batches that are on their way. */
  #sent = 0;

  constructor(sender: Sender, batches: Batches<Item>) {
    this.#sender = sender;
    this.#batches = batches;
  }

  /** Gives no promise if the call has to go alone. */
  add(call: Call): Promise<unknown> | undefined {
    const item = this.#batches.itemOf(call);
    if (item === undefined) return undefined;
    const group = this.#batches.groupOf(call);
    if (this.#groups.size === 0) void this.#sender.endOfTurn().then(() => this.#flush());
    const waiting = this.#groups.get(group) ?? [];
    if (waiting.length === 0) this.#groups.set(group, waiting);
    return new Promise((resolve, reject) => void waiting.push({ call, item, resolve, reject }));
  }

  #flush(): void {
    const groups = this.#groups;
    this.#groups = new Map();
    for (const [group, waiting] of groups) {
      for (const batch of this.#cut(waiting, group)) {
        if (batch.length > 1) void this.#sendTogether(batch, group);
        else this.#sendAlone(batch);
      }
    }
  }

  /** Cuts calls into batches whose bodies the proxy takes, and drops those that have been aborted. */
  #cut(calls: Waiting<Item>[], group: string): Waiting<Item>[][] {
    const mostItems = Math.min(
      this.#batches.mostItems?.(group, this.#sent + calls.length) ?? Infinity,
      limits.batchItems,
    );
    const emptyBytes = envelopeBytes + 2 * group.length;
    let batch: Waiting<Item>[] = [];
    const batches = [batch];
    let bytes = emptyBytes;
    for (const waiting of calls) {
      const { signal } = waiting.call;
      if (signal?.aborted) {
        waiting.reject(signal.reason);
        continue;
      }
      const more = this.#batches.mostBytes(waiting.item);
      if (batch.length === mostItems || bytes + more > limits.bodyBytes) {
        batch = [];
        batches.push(batch);
        bytes = emptyBytes;
      }
      batch.push(waiting);
      bytes += more;
    }
    return batches;
  }

  #sendAlone(calls: Waiting<Item>[]): void {
    for (const { call, resolve, reject } of calls) this.#sender.alone(call).then(resolve, reject);
  }

  async #sendTogether(batch: Waiting<Item>[], group: string): Promise<void> {
    const items = batch.map(({ item }) => item);
    const { call: first } = batch[0] as Waiting<Item>;
    let outcomes: Outcome[];
    this.#sent += batch.length;
    try {
      const reply = await this.#sender.together(this.#batches.request(items, group, first), first);
      outcomes = this.#outcomesOf(reply, items);
    } catch (error) {
      if (this.#needsSplitting(error as RankshardError)) return this.#sendAlone(batch);
      return batch.forEach(({ reject }) => void reject(error));
    } finally {
      this.#sent -= batch.length;
    }
    batch.forEach((waiting, index) => {
      const outcome = outcomes[index];
      if (outcome === undefined) this.#sendAlone([waiting]);
      else if (outcome instanceof RankshardError) waiting.reject(outcome);
      else waiting.resolve(outcome);
    });
  }

  /** Throws if the reply is not that of a batch, as when the URL leads to some other server. */
  #outcomesOf(reply: unknown, items: Item[]): Outcome[] {
    try {
      const outcomes = this.#batches.outcomes(reply, items);
      if (outcomes.length !== items.length) throw new RangeError(`It has ${outcomes.length} items.`);
      return outcomes;
    } catch (cause) {
      throw new RankshardError('no_answer', 'The reply to a batch is not from rankshard.', { cause });
    }
  }

  /** A gateway may take smaller bodies than the proxy does, and one item may be what made the proxy fail. */
  #needsSplitting(error: RankshardError): boolean {
    return error.status === 413 || error.code === 'internal' || this.#batches.mayBeOneCallsFault(error);
  }
}
