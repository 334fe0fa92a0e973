import pg from 'pg';
import Pool from 'pg-pool';
import { checkUrl } from './address.ts';
import { toProblem } from './errors.ts';

export interface DatabaseOptions {
  /** The most connections to open. */
  readonly connections?: number;
  /** How long to wait for an answer before giving up on the connection. 0 waits for ever. */
  readonly timeoutMs?: number;
}

const { INT8 } = pg.types.builtins;
const int8Array = 1016;
const retireMs = 15_000;

/** Ids, positions and sums all stay below 2⁵³, so `bigint` arrives as a number. */
const types = new pg.TypeOverrides();
types.setTypeParser(INT8, Number);
types.setTypeParser(int8Array, (text: string) => JSON.parse(text.replaceAll('{', '[').replaceAll('}', ']')));

/**
 * One PostgreSQL database, behind a pool. Nothing here relies on session state or named statements, so a
 * pooler in transaction mode may sit in between. Failures surface as problems that name the database.
 */
export class Database {
  readonly name: string;
  readonly url: string;
  readonly #pool: Pool<pg.Client>;

  constructor(name: string, url: string, { connections = 8, timeoutMs = 5000 }: DatabaseOptions = {}) {
    checkUrl(url, name);
    this.name = name;
    this.url = url;
    this.#pool = new Pool({
      connectionString: url,
      fallback_application_name: 'rankshard',
      max: connections,
      connectionTimeoutMillis: 3000,
      idleTimeoutMillis: 60_000,
      query_timeout: timeoutMs,
      allowExitOnIdle: true,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      types,
    });
    // A lost connection also fails the query that is using it, or the next one. Unheard, it ends the process.
    this.#pool.on('error', () => {});
    this.#pool.on('connect', (client) => client.on('error', () => {}));
  }

  /** Calls one of our SQL functions, and returns its rows. */
  rows<Row>(name: string, ...args: unknown[]): Promise<Row[]> {
    return this.query(`select * from ${callText(name, args)}`, args);
  }

  /** Calls one of our SQL functions, and returns its one value. */
  async value<Value = void>(name: string, ...args: unknown[]): Promise<Value> {
    const [row] = await this.query<{ value: Value }>(`select ${callText(name, args)} as value`, args);
    return row?.value as Value;
  }

  /** Runs one statement in a transaction of its own. */
  async query<Row>(text: string, values: unknown[] = []): Promise<Row[]> {
    const client = await this.#connect();
    try {
      const { rows } = await client.query(text, values);
      client.release();
      return rows;
    } catch (error) {
      // After an ordinary SQL error the connection is fine. After anything else its state is unknown.
      client.release(!(error instanceof pg.DatabaseError && error.severity === 'ERROR'));
      throw toProblem(error, this.name);
    }
  }

  /** Lends a connection to `work`. If `work` throws, the connection is closed, which rolls back. */
  async session<Result>(work: (client: pg.ClientBase) => Promise<Result>): Promise<Result> {
    const client = await this.#connect();
    try {
      const result = await work(client);
      client.release();
      return result;
    } catch (error) {
      client.release(true);
      throw toProblem(error, this.name);
    }
  }

  /** Runs `work` in one transaction, begun with `mode`. */
  transaction<Result>(
    work: (client: pg.ClientBase) => Promise<Result>,
    mode: 'read committed' | 'repeatable read' = 'read committed',
  ): Promise<Result> {
    return this.session(async (client) => {
      await client.query(`begin isolation level ${mode}`);
      const result = await work(client);
      await client.query('commit');
      return result;
    });
  }

  /** Runs long `work` on connections of its own, which wait for ever, and closes them afterwards. */
  async patiently<Result>(work: (database: Database) => Promise<Result>): Promise<Result> {
    const database = new Database(this.name, this.url, { timeoutMs: 0 });
    try {
      return await work(database);
    } finally {
      await database.close();
    }
  }

  /** Closes the pool in a while, once the calls that were already on their way here have had their answers. */
  retire(): void {
    setTimeout(() => void this.close(), retireMs).unref();
  }

  close(): Promise<void> {
    return this.#pool.end();
  }

  async #connect(): Promise<pg.PoolClient> {
    try {
      return await this.#pool.connect();
    } catch (error) {
      throw toProblem(error, this.name);
    }
  }
}

function callText(name: string, args: readonly unknown[]): string {
  return `rankshard.${name}(${args.map((_, index) => `$${index + 1}`).join(', ')})`;
}
