import pg from 'pg';
import { Problem } from '../core/problem.ts';
import { checkPassword } from '../core/url.ts';

/** Refuses text that is no PostgreSQL URL. `pg` would read most of it as the name of a database on some host. */
export function checkUrl(url: string, name: string): void {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new Problem('invalid', `${name} needs a URL such as postgres://user:password@host:5432/database.`);
  }
  checkPassword(url, name);
}

/** Where a URL leads, as host, port and database, with no user or password. */
export function addressOf(url: string): string {
  const { host, port, database } = new pg.Client(url);
  return `${host}:${port}/${database}`;
}
