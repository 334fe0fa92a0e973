import type pg from 'pg';
import { sleep } from '../core/condition.ts';
import { callText, confirm, settings } from './call-text.ts';
import { forgetClock, nextDeadline } from './deadline.ts';
import { isMissedDeadline, isRefusal, isServerAnswer, toProblem } from './errors.ts';
import { type Answer, pipeline, type Statements, withoutRows } from './pipeline.ts';
import { type DatabaseOptions, type Lane, Pool } from './pool.ts';
import { functions } from './sql-files.ts';

export type { DatabaseOptions };

type Query = (text: string, values?: unknown[]) => Promise<pg.QueryResult>;

/** What the views of one database share. */
interface Shared {
  /** The mark of a shard's write that no crash or failover can lose. See confirm_reads. */
  confirmed: number | null;
}

/** What a call's last step returns: a mark, to which end_call may add a run. */
type Ending = [mark: number | null, run?: string];

const retireMs = 15_000;
/** With literals, each deadline would be a statement of its own in `pg_stat_statements`. */
const beginCall = `call ${functions}.begin_call($1, $2)`;
/** The `begin` comes late so that an error leaves no transaction open. Without one, `commit` logs a warning. */
const commitThenWait = withoutRows('begin', 'commit', `select where not ${confirm}`);

/**
 * One PostgreSQL database, behind a pool. Nothing here relies on session state or named statements, so a
 * pooler in transaction mode may sit in between. Failures surface as problems that name the database.
 */
export class Database {
  readonly name: string;
  readonly url: string;
  readonly #pool: Pool;
  readonly #byMs: number;
  readonly #shared: Shared;

  /** `view` is for this class alone. */
  constructor(
    name: string,
    url: string,
    options: DatabaseOptions = {},
    view?: { pool: Pool; byMs: number; shared: Shared },
  ) {
    this.name = name;
    this.url = url;
    this.#pool = view?.pool ?? new Pool(name, url, options);
    this.#byMs = view?.byMs ?? Infinity;
    this.#shared = view?.shared ?? { confirmed: null };
  }

  /** A view on the same connections, in which no `write` lands after the `performance.now()` time `byMs`. */
  by(byMs = Infinity): Database {
    return byMs < this.#byMs ? this.#view(this.#pool, byMs) : this;
  }

  /** A few connections apart, for reads whose cost grows with the data, so that writes never queue behind them. */
  get slowLane(): Database {
    return this.#lane('slow');
  }

  /** Connections apart that wait for two minutes, for the background work that reads whole tables. */
  get scanLane(): Database {
    return this.#lane('scan');
  }

  /** Connections apart that wait for ever, since an export goes at the pace of its disk. */
  get exportLane(): Database {
    return this.#lane('export');
  }

  /** The same database behind a pool of its own, which the caller closes. */
  apart(options?: DatabaseOptions): Database {
    return new Database(this.name, this.url, { admit: this.#pool.admit, ...options });
  }

  /** Calls one of our SQL functions, and returns its rows. No crash can undo what it saw. */
  rows<Row>(name: string, ...args: unknown[]): Promise<Row[]> {
    return this.#read(`select * from ${callText(name, args)}`, args);
  }

  /** `rows`, for those of the index database that are passed on as facts. If there are any, it waits until no failover can undo them. */
  confirmedRows<Row>(name: string, ...args: unknown[]): Promise<Row[]> {
    return this.#read(`select * from ${callText(name, args)} where ${confirm}`, args);
  }

  /**
   * Calls one of our SQL functions, and returns its one value. No crash can undo what it saw. If the function may
   * write, no failover can either, even where it changed nothing or refused.
   */
  async value<Value = void>(name: string, ...args: unknown[]): Promise<Value> {
    const text = `select ${callText(name, args)} as value, ${this.#endCall(name)}`;
    return valueIn(await this.#confirming(this.#endCall(name), (client) => this.#send(client, text, args)));
  }

  /** `rows`, for what need not last, such as a state that is watched. It waits for the disk only if it did write. */
  pollRows<Row>(name: string, ...args: unknown[]): Promise<Row[]> {
    return this.#call(`select * from ${callText(name, args)}`, args);
  }

  /** `value`, in the manner of `pollRows`. */
  async poll<Value>(name: string, ...args: unknown[]): Promise<Value> {
    return valueIn(await this.#call(`select ${callText(name, args)} as value`, args));
  }

  /**
   * `value`, for a write whose order matters. Once this has failed, the write cannot land after a later one from
   * any process. The function must call `assert_in_time` under its lock, as the write lock and the feed lock do.
   */
  write<Value = void>(name: string, ...args: unknown[]): Promise<Value> {
    return this.#write(name, args, this.#endCall(name));
  }

  /**
   * `write`, for a shard's batches, whose wait goes in the same round trip. Both transactions run in one server process, so
   * no restart can come between them unnoticed.
   */
  writeBatch<Value>(name: string, ...args: unknown[]): Promise<Value> {
    return this.#write(name, args, `${functions}.commit_early() as ending`, commitThenWait);
  }

  /** Waits until no failover can undo what was read so far. Call it where a read has shown that a write is needless. */
  async confirm(): Promise<void> {
    await this.#call(`select ${confirm}`, []);
  }

  /** Runs one statement as it is, in a transaction of its own. */
  async query<Row>(text: string, values: unknown[] = []): Promise<Row[]> {
    return (await this.#pool.lend((client) => client.query(text, values), 'statement')).rows;
  }

  /** Lends a connection to `work`. If `work` throws, the connection is closed, which rolls back. */
  session<Result>(work: (client: pg.ClientBase) => Promise<Result>): Promise<Result> {
    return this.#pool.lend(work, 'session');
  }

  /** Runs `work` in one transaction, begun with `mode`. Its commit waits for the disk. */
  transaction<Result>(
    work: (client: pg.ClientBase) => Promise<Result>,
    mode: 'read committed' | 'repeatable read' = 'read committed',
  ): Promise<Result> {
    return this.session(async (client) => {
      await client.query(`begin isolation level ${mode}; select ${settings(this.#pool.timeoutMs)}`);
      const result = await work(client);
      await client.query('commit');
      return result;
    });
  }

  /**
   * Holds a transaction open while `work` runs. What `work` throws need not be this database's fault, so it is
   * passed on as it is, and rolls nothing back.
   */
  async holding<Result>(work: (query: Query) => Promise<Result>): Promise<Result> {
    const { outcome } = await this.transaction(async (client) => {
      const outcome = work((text, values) =>
        client.query(text, values).catch((error) => Promise.reject(toProblem(error, this.name))),
      );
      await Promise.allSettled([outcome]);
      return { outcome };
    });
    return outcome;
  }

  /** Runs long `work` on connections of its own, which wait for ever, and closes them afterwards. */
  withoutTimeout<Result>(work: (database: Database) => Promise<Result>): Promise<Result> {
    return withDatabase(this.name, this.url, work, { timeoutMs: 0, admit: this.#pool.admit });
  }

  /** Closes the pool in a while, once the calls that were already on their way here have had their answers. */
  retire(): void {
    setTimeout(() => void this.close(), retireMs).unref();
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  #lane(lane: Lane): Database {
    return this.#view(this.#pool.lane(lane), this.#byMs);
  }

  #view(pool: Pool, byMs: number): Database {
    return new Database(this.name, this.url, {}, { pool, byMs, shared: this.#shared });
  }

  async #call<Row>(text: string, values: unknown[]): Promise<Row[]> {
    return (await this.#pool.lend((client) => this.#send<Row>(client, text, values), 'statement')).rows;
  }

  #read<Row>(text: string, values: unknown[]): Promise<Row[]> {
    const ending = `${functions}.confirm_reads(${this.#shared.confirmed}) as ending`;
    return this.#confirming(ending, (client) =>
      this.#send(client, text, values, { last: `select ${ending}` }),
    );
  }

  async #write<Value>(name: string, values: unknown[], ending: string, after?: Buffer): Promise<Value> {
    const text = `select ${callText(name, values)} as value, ${ending}`;
    let mayLandUntilMs = 0;

    const send = async (client: pg.ClientBase): Promise<Answer<{ value: Value }>> => {
      const { serverMs, passedAtMs } = await nextDeadline(client, this.#byMs);
      try {
        return await this.#send(client, text, values, { after }, serverMs);
      } catch (error) {
        if (!isServerAnswer(error)) mayLandUntilMs = passedAtMs;
        throw error;
      }
    };
    // A late write has had no effect. It met a long wait, or a clock that was set, and gets one more chance.
    const sendTwice: typeof send = (client) =>
      send(client).catch((error) => {
        if (!isMissedDeadline(error) || performance.now() >= this.#byMs) throw error;
        forgetClock(client);
        return send(client);
      });

    try {
      return valueIn(await this.#confirming(confirm, sendTwice));
    } catch (error) {
      await sleep(mayLandUntilMs - performance.now());
      throw error;
    }
  }

  #send<Row>(
    client: pg.ClientBase,
    text: string,
    values: unknown[],
    rest: Pick<Statements, 'after' | 'last'> = {},
    deadlineMs: number | null = null,
  ): Promise<Answer<Row>> {
    const before = { text: beginCall, values: [this.#pool.timeoutMs, deadlineMs] };
    return pipeline(client, { before, text, values, ...rest });
  }

  #endCall(name: string): string {
    return `${functions}.end_call('${name}', ${this.#shared.confirmed}) as ending`;
  }

  /**
   * Runs a call, and then in a second round trip any `wait` that it has left undone: because it committed early, or because
   * a refusal rolled it back before its last step.
   */
  async #confirming<Row>(
    wait: string,
    call: (client: pg.ClientBase) => Promise<Answer<Row>>,
  ): Promise<Row[]> {
    const { rows, mark } = await this.#pool.lend(async (client) => {
      const waitIn = (run: string | undefined) =>
        this.#send(client, `select ${functions}.assert_same_run($1), ${wait}`, [run]);
      const answer = await call(client).catch(async (error) => {
        if (isRefusal(error)) await waitIn(error.hint);
        throw error;
      });
      const [mark, run] = [answer.last?.ending].flat() as Ending;
      if (run) await waitIn(run);
      return { rows: answer.rows, mark };
    }, 'statement');
    this.#shared.confirmed = mark ?? this.#shared.confirmed;
    return rows;
  }
}

/** Runs `work` on a database that is opened for it alone. */
export async function withDatabase<Result>(
  name: string,
  url: string,
  work: (database: Database) => Promise<Result>,
  options?: DatabaseOptions,
): Promise<Result> {
  const database = new Database(name, url, options);
  try {
    return await work(database);
  } finally {
    await database.close();
  }
}

function valueIn<Value>([row]: { value: Value }[]): Value {
  return row?.value as Value;
}
