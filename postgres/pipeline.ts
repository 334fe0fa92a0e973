import pg from 'pg';
import { serialize } from 'pg-protocol';

export interface Statement {
  readonly text: string;
  readonly values: readonly unknown[];
}

/** One statement, and others around it. Of those, only `last` may return rows. */
export interface Statements extends Statement {
  /** PostgreSQL starts a statement's timer as it arrives, so a time limit has to be set by the one before it. */
  readonly before: Statement;
  /** From `withoutRows`. */
  readonly after?: Buffer;
  readonly last?: string;
}

export interface Answer<Row> {
  /** Those of the main statement. */
  readonly rows: Row[];
  /** The first row of the last statement that has any. */
  readonly last: Record<string, unknown> | undefined;
}

const { prepareValue } = (pg as unknown as { utils: { prepareValue(value: unknown): string } }).utils;

/**
 * Runs statements in one round trip, and stops at the first error. No Sync comes between them, so they share a
 * transaction unless one commits, and a pooler keeps them all on one connection to the server.
 */
export function pipeline<Row>(client: pg.ClientBase, statements: Statements): Promise<Answer<Row>> {
  return new Promise((resolve, reject) => {
    const done = (error: Error | undefined, all: unknown): void => {
      const results = all as pg.QueryResult[];
      if (error) reject(error);
      else
        resolve({
          rows: results[1]?.rows as Row[],
          last: results.findLast(({ rows }) => rows.length > 0)?.rows[0],
        });
    };
    client.query(new Pipeline(statements, done));
  });
}

/** The messages for some statements that have no parameters. */
export function withoutRows(...texts: string[]): Buffer {
  return Buffer.concat(texts.flatMap((text) => messagesOf({ text, values: [] }, false)));
}

class Pipeline extends pg.Query {
  readonly statements: Statements;
  readonly #messages: Buffer;

  constructor(statements: Statements, done: (error: Error | undefined, results: unknown) => void) {
    super(statements.text, done);
    this.statements = statements;
    const { before, after, last } = statements;
    const messages = messagesOf(before, false).concat(messagesOf(statements, true));
    if (after) messages.push(after);
    if (last) messages.push(...messagesOf({ text: last, values: [] }, true));
    this.#messages = Buffer.concat([...messages, serialize.sync()]);
  }

  override submit = ({ stream }: pg.Connection): void => {
    if (stream.writable) stream.write(this.#messages);
  };
}

/** `pg` can read a statement's rows only if it has asked for their columns. */
function messagesOf({ text, values }: Statement, hasRows: boolean): Buffer[] {
  const start = [
    serialize.parse({ text }),
    serialize.bind({ values: values.map((value) => prepareValue(value)) }),
  ];
  return hasRows
    ? [...start, serialize.describe({ type: 'P' }), serialize.execute()]
    : [...start, serialize.execute()];
}
