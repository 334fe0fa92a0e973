import pg from 'pg';
import type { Location } from '../core/pairing.ts';
import { addressOf } from './address.ts';
import type { Database } from './database.ts';
import { undefinedTable } from './errors.ts';

/** A database's location, as it is now. */
export async function locate(database: Database): Promise<Location> {
  return (await locateAndRead(database, '')).location;
}

/**
 * The location, and `columns` at the same moment, or no `row` if they name a table that is not there. This is plain
 * SQL, since it must work before a database is migrated.
 */
export async function locateAndRead<Row>(
  database: Database,
  columns: string,
  values: unknown[] = [],
): Promise<{ location: Location; row?: Row }> {
  const text = `select extract(epoch from pg_postmaster_start_time()) || '/' || oid as instance ${columns && `, ${columns}`}
    from pg_database where datname = current_database()`;
  try {
    const [row] = (await database.query(text, values)) as [Row & { instance: string }];
    return { location: { address: addressOf(database.url), instance: row.instance }, row };
  } catch (error) {
    if (!(error instanceof pg.DatabaseError) || error.code !== undefinedTable) throw error;
    return { location: await locate(database) };
  }
}

/** A URL with the user, password and options of `url`, that leads to another address. */
export function urlAt(url: string, address: string): string {
  const [, login, query] = /^(\w+:\/\/(?:[^/?]*@)?)[^?]*(.*)$/s.exec(url) as string[];
  const [, host, port, database] = /^(.*?):(\d+)\/(.*)$/s.exec(address) as string[];
  const parameters = new URLSearchParams(query);
  parameters.set('host', host as string);
  parameters.set('port', port as string);
  return `${login}localhost/${encodeURI(database as string)}?${parameters}`;
}
