import pg from 'pg';

/** One statement with parameters, and others around it that have none. Of those, only `last` may return rows. */
export interface Statements {
  /** PostgreSQL starts a statement's timer as it arrives, so a time limit has to be set by the one before it. */
  readonly before: string;
  readonly text: string;
  readonly values: readonly unknown[];
  readonly after?: readonly string[];
  readonly last?: string;
}

export interface Answer<Row> {
  /** Those of the statement with parameters. */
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

class Pipeline extends pg.Query {
  readonly statements: Statements;
  readonly #values: string[];

  constructor(statements: Statements, done: (error: Error | undefined, results: unknown) => void) {
    super(statements.text, done);
    this.statements = statements;
    this.#values = statements.values.map((value) => prepareValue(value));
  }

  override submit = (connection: pg.Connection): void => {
    const { before, text, after = [], last } = this.statements;
    connection.stream.cork();
    send(connection, before);
    send(connection, text, this.#values);
    for (const each of after) send(connection, each);
    if (last) send(connection, last, []);
    connection.sync();
    connection.stream.uncork();
  };
}

/** With `values`, it also asks for the columns, without which `pg` cannot read rows. */
function send(connection: pg.Connection, text: string, values?: string[]): void {
  connection.parse({ name: '', text, types: [] }, true);
  connection.bind({ values }, true);
  if (values) connection.describe({ type: 'P' }, true);
  connection.execute({}, true);
}
