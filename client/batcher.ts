import { RankshardError } from './error.ts';
import type { HttpRequest } from './http.ts';
import { limits } from './limits.ts';
import { backOffMs } from './pause.ts';
import type { Transport } from './transport.ts';
import { rememberingQueryString } from './url.ts';

/** What a batch made of one call. Undefined means that the call has to go alone. */
type Outcome<Result> = Result | RankshardError | undefined;

/** The two ways in which one kind of call travels. It must be safe to repeat. */
export interface Requests<Item, Result> {
  alone(item: Item, query: string): HttpRequest;
  /** Whether a batch gives this item the answer that it would get alone. */
  canJoin(item: Item): boolean;
  /** The most that it adds to a batch's body. */
  mostBytes(item: Item): number;
  /** How many go in one batch, if fewer than the proxy takes. */
  readonly mostItems?: number;
  together(items: Item[], query: string): HttpRequest;
  /** What the reply to a batch holds for each of its items, in order. */
  outcomes(reply: unknown, items: Item[]): Outcome<Result>[];
  /** Whether some calls of a batch that failed as a whole might have succeeded alone. */
  mayBeOneCallsFault(error: RankshardError): boolean;
}

interface Call<Item, Result> {
  readonly item: Item;
  readonly query: string;
  readonly resolve: (result: Result) => void;
  readonly reject: (error: unknown) => void;
  failures: number;
}

const envelopeBytes = 100;

/** Runs once the event loop has handled the input that is ready, such as other requests to the app. */
const afterThisTurn: (work: () => void) => void = globalThis.setImmediate ?? ((work) => setTimeout(work));

/**
 * Sends the calls of one turn of the event loop together, a batch for each query. Each call has its own result,
 * error and retries, as if it had gone alone. No call waits for an earlier batch to end.
 */
export class Batcher<Item, Result> {
  readonly #transport: Transport;
  readonly #requests: Requests<Item, Result>;
  /** This turn's calls, by query. */
  readonly #waiting = new Map<string, Call<Item, Result>[]>();
  readonly #queryString = rememberingQueryString();

  constructor(transport: Transport, requests: Requests<Item, Result>) {
    this.#transport = transport;
    this.#requests = requests;
  }

  add(item: Item, query?: object): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#enqueue({ item, query: this.#queryString(query), resolve, reject, failures: 0 });
    });
  }

  #enqueue(call: Call<Item, Result>): void {
    if (!this.#requests.canJoin(call.item)) return void this.#sendAlone(call);
    if (this.#waiting.size === 0) afterThisTurn(() => this.#flush());
    const calls = this.#waiting.get(call.query);
    if (calls) calls.push(call);
    else this.#waiting.set(call.query, [call]);
  }

  #flush(): void {
    const batches = [...this.#waiting.values()].flatMap((calls) => this.#cut(calls));
    this.#waiting.clear();
    for (const batch of batches) {
      void (batch.length === 1 ? this.#sendAlone(batch[0] as Call<Item, Result>) : this.#sendTogether(batch));
    }
  }

  /** Cuts calls into batches whose bodies the proxy takes. */
  #cut(calls: Call<Item, Result>[]): Call<Item, Result>[][] {
    const batches: Call<Item, Result>[][] = [];
    const { mostItems = limits.batchItems } = this.#requests;
    let first = 0;
    let bytes = envelopeBytes;
    calls.forEach(({ item }, index) => {
      const more = this.#requests.mostBytes(item);
      if (index - first === mostItems || bytes + more > limits.bodyBytes) {
        batches.push(calls.slice(first, index));
        first = index;
        bytes = envelopeBytes;
      }
      bytes += more;
    });
    batches.push(calls.slice(first));
    return batches;
  }

  async #sendAlone(call: Call<Item, Result>): Promise<void> {
    try {
      call.resolve((await this.#transport.attempt(this.#requests.alone(call.item, call.query))) as Result);
    } catch (error) {
      this.#retryOrReject(call, error, Math.random());
    }
  }

  async #sendTogether(calls: Call<Item, Result>[]): Promise<void> {
    const items = calls.map(({ item }) => item);
    const { query } = calls[0] as Call<Item, Result>;
    // With the same random pause, the calls that are sent again meet in one batch again.
    const random = Math.random();
    let outcomes: Outcome<Result>[];
    try {
      outcomes = this.#outcomesOf(
        await this.#transport.attempt(this.#requests.together(items, query)),
        items,
      );
    } catch (thrown) {
      const error = thrown as RankshardError;
      if (this.#needsSplitting(error)) return calls.forEach((call) => void this.#sendAlone(call));
      outcomes = calls.map(() => new RankshardError(error.code, error.message, error));
    }
    calls.forEach((call, index) => {
      const outcome = outcomes[index];
      if (outcome === undefined) void this.#sendAlone(call);
      else if (outcome instanceof RankshardError) this.#retryOrReject(call, outcome, random);
      else call.resolve(outcome);
    });
  }

  /** Throws if the reply is not that of a batch, as when the URL leads to some other server. */
  #outcomesOf(reply: unknown, items: Item[]): Outcome<Result>[] {
    try {
      const outcomes = this.#requests.outcomes(reply, items);
      if (outcomes.length !== items.length) throw new RangeError(`It has ${outcomes.length} items.`);
      return outcomes;
    } catch (cause) {
      throw new RankshardError('no_answer', 'The reply to a batch is not from rankshard.', { cause });
    }
  }

  /** A gateway may take smaller bodies than the proxy does, and one item may be what made the proxy fail. */
  #needsSplitting(error: RankshardError): boolean {
    return error.status === 413 || error.code === 'internal' || this.#requests.mayBeOneCallsFault(error);
  }

  #retryOrReject(call: Call<Item, Result>, error: unknown, random: number): void {
    if (!this.#transport.mayRetry(error, call.failures)) call.reject(error);
    else setTimeout(() => this.#enqueue(call), backOffMs(error, call.failures++, random));
  }
}
