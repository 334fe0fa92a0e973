import pg from 'pg';
import { sleep } from '../core/condition.ts';
import { limits } from '../core/limits.ts';
import { Problem } from '../core/problem.ts';
import { checkUrl } from './address.ts';
import { Connections } from './connections.ts';
import { forgetClock, nextDeadline } from './deadline.ts';
import { isMissedDeadline, isReadOnly, isServerAnswer, isSqlError, toProblem } from './errors.ts';
import { driverOptions } from './tls.ts';

export interface DatabaseOptions {
  /** The most connections to open. */
  readonly connections?: number;
  /** How long a statement may take. Then the caller gives up on it, and the server ends it. 0 waits for ever. */
  readonly timeoutMs?: number;
  /** Runs before each call, which waits for what it returns. It throws to keep calls away from this database. */
  readonly admit?: () => Promise<void> | undefined;
  /** For `migrate`: `rows` and `value` rely only on what every release has, and so run under the server's settings. */
  readonly ofAnyRelease?: boolean;
}

type Query = (text: string, values?: unknown[]) => Promise<pg.QueryResult>;

const slowLaneConnections = 4;
/** A scan of every tally takes about a second for each five million. */
const scanTimeoutMs = 120_000;
const retireMs = 15_000;
/** The calls that may wait for a connection: room for every long poll to look at once, and as many more. */
const maxWaiting = 2 * limits.waitingPolls;
/** A call that fails after this long, with no answer to any call meanwhile, shows that the server is silent. */
const silenceMs = 2500;

/** What `begin_call` does for a single statement. */
const durably = `select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off'`;

/**
 * One PostgreSQL database, behind a pool. Nothing here relies on session state or named statements, so a
 * pooler in transaction mode may sit in between. Failures surface as problems that name the database.
 */
export class Database {
  readonly name: string;
  readonly url: string;
  readonly #connections: Connections;
  readonly #timeoutMs: number;
  readonly #admit: DatabaseOptions['admit'];
  readonly #ofAnyRelease: boolean;
  #slowLane: Database | undefined;
  #scanLane: Database | undefined;
  #exportLane: Database | undefined;
  #answeredAtMs = -Infinity;
  #isSilent = false;
  #isProbing = false;

  constructor(name: string, url: string, options: DatabaseOptions = {}) {
    const { connections = 8, timeoutMs = 5000, admit, ofAnyRelease = false } = options;
    checkUrl(url, name);
    this.name = name;
    this.url = url;
    this.#connections = new Connections(driverOptions(url, name), connections, timeoutMs);
    this.#timeoutMs = timeoutMs;
    this.#admit = admit;
    this.#ofAnyRelease = ofAnyRelease;
  }

  /** A few connections apart, for reads whose cost grows with the data, so that writes never queue behind them. */
  get slowLane(): Database {
    this.#slowLane ??= this.apart({ connections: slowLaneConnections });
    return this.#slowLane;
  }

  /** Connections apart that wait for two minutes, for the background work that reads whole tables. */
  get scanLane(): Database {
    this.#scanLane ??= this.apart({ timeoutMs: scanTimeoutMs });
    return this.#scanLane;
  }

  /** Connections apart that wait for ever, since an export goes at the pace of its disk. */
  get exportLane(): Database {
    this.#exportLane ??= this.apart({ timeoutMs: 0 });
    return this.#exportLane;
  }

  /** The same database behind a pool of its own, which the caller closes. */
  apart(options?: DatabaseOptions): Database {
    return new Database(this.name, this.url, { admit: this.#admit, ...options });
  }

  /** Calls one of our SQL functions, and returns its rows. */
  rows<Row>(name: string, ...args: unknown[]): Promise<Row[]> {
    return this.#call(`select * from ${callText(name, args)}`, args);
  }

  /** Calls one of our SQL functions, and returns its one value. */
  async value<Value = void>(name: string, ...args: unknown[]): Promise<Value> {
    const [row] = await this.#call<{ value: Value }>(`select ${callText(name, args)} as value`, args);
    return row?.value as Value;
  }

  /**
   * `value`, for a write whose order matters. Once this has failed, the write cannot land after a later one from
   * any process. The function must take the write lock or the feed lock, before it does anything slow.
   */
  async write<Value = void>(name: string, ...args: unknown[]): Promise<Value> {
    const guard = `rankshard.begin_call($${args.length + 1}, $${args.length + 2})`;
    const text = `select ${callText(name, args)} as value where ${guard}`;
    let mayLandUntilMs = 0;

    const send = async (client: pg.ClientBase): Promise<Value> => {
      const { serverMs, passedAtMs } = await nextDeadline(client);
      try {
        return (await client.query(text, [...args, this.#timeoutMs, serverMs])).rows[0].value;
      } catch (error) {
        if (!isServerAnswer(error)) mayLandUntilMs = passedAtMs;
        throw error;
      }
    };
    // A refused write has had no effect. It met a long wait, or a clock that was set, and gets one more chance.
    const sendTwice = (client: pg.ClientBase): Promise<Value> =>
      send(client).catch((error) => {
        if (!isMissedDeadline(error)) throw error;
        forgetClock(client);
        return send(client);
      });

    try {
      return await this.#lend(sendTwice, 'statement');
    } catch (error) {
      await sleep(mayLandUntilMs - performance.now());
      throw error;
    }
  }

  /** Runs one statement as it is, in a transaction of its own. */
  async query<Row>(text: string, values: unknown[] = []): Promise<Row[]> {
    return (await this.#lend((client) => client.query(text, values), 'statement')).rows;
  }

  /** Lends a connection to `work`. If `work` throws, the connection is closed, which rolls back. */
  session<Result>(work: (client: pg.ClientBase) => Promise<Result>): Promise<Result> {
    return this.#lend(work, 'session');
  }

  /** Runs `work` in one transaction, begun with `mode`. Its commit waits for the disk. */
  transaction<Result>(
    work: (client: pg.ClientBase) => Promise<Result>,
    mode: 'read committed' | 'repeatable read' = 'read committed',
  ): Promise<Result> {
    return this.session(async (client) => {
      await client.query(
        `begin isolation level ${mode}; set local statement_timeout = ${this.#timeoutMs}; ${durably}`,
      );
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
    return withDatabase(this.name, this.url, work, { timeoutMs: 0, admit: this.#admit });
  }

  /** Closes the pool in a while, once the calls that were already on their way here have had their answers. */
  retire(): void {
    setTimeout(() => void this.close(), retireMs).unref();
  }

  async close(): Promise<void> {
    const lanes = [this.#slowLane, this.#scanLane, this.#exportLane];
    await Promise.all([this.#connections.close(), ...lanes.map((lane) => lane?.close())]);
  }

  /** PostgreSQL tests a condition that names no column once, before it starts on the rest. */
  #call<Row>(select: string, args: unknown[]): Promise<Row[]> {
    if (this.#ofAnyRelease) return this.query(`${select} where rankshard.assert_whole()`, args);
    return this.query(`${select} where rankshard.begin_call($${args.length + 1})`, [
      ...args,
      this.#timeoutMs,
    ]);
  }

  /** All that a statement throws comes from `pg`. A session runs other code too, whose errors pass as they are. */
  async #lend<Result>(
    work: (client: pg.ClientBase) => Promise<Result>,
    use: 'statement' | 'session',
  ): Promise<Result> {
    const admission = this.#admit?.();
    if (admission) await admission;
    this.#refuseIfHopeless();
    const startMs = performance.now();
    let client: pg.PoolClient | undefined;
    const isProbe = this.#isSilent;
    this.#isProbing ||= isProbe;
    try {
      client = await this.#connections.take();
      const result = await work(client);
      client.release();
      this.#noteAnswer();
      return result;
    } catch (error) {
      if (isReadOnly(error)) this.#connections.replaceAll();
      const isCallers = use === 'session' && client && !this.#connections.isFaultOf(client, error);
      // After an ordinary SQL error a statement's connection is fine. After anything else its state is unknown.
      client?.release(use === 'session' || !isSqlError(error));
      if (isCallers) throw error;
      const isTimeout = performance.now() - startMs > silenceMs;
      if (!isTimeout || error instanceof pg.DatabaseError) this.#noteAnswer();
      else if (this.#answeredAtMs < startMs) this.#isSilent = true;
      throw toProblem(error, this.name);
    } finally {
      if (isProbe) this.#isProbing = false;
    }
  }

  /** While the server is silent, one call at a time finds out whether it is back, and the others do not wait. */
  #refuseIfHopeless(): void {
    if (this.#isSilent && this.#isProbing) {
      throw new Problem('unavailable', `${this.name} is unavailable: it has stopped answering.`);
    }
    if (this.#connections.waiting >= maxWaiting) {
      throw new Problem('overloaded', `${this.name} has too much work waiting. Try again shortly.`);
    }
  }

  /** A refusal is an answer too: it keeps nobody waiting. */
  #noteAnswer(): void {
    this.#answeredAtMs = performance.now();
    this.#isSilent = false;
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

function callText(name: string, args: readonly unknown[]): string {
  return `rankshard.${name}(${args.map((_, index) => `$${index + 1}`).join(', ')})`;
}
