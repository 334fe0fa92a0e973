import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packageRoot } from '../core/package-root.ts';

export type DatabaseKind = 'index' | 'shard';

interface Functions {
  readonly text: string;
  readonly hash: string;
}

const loaded: Partial<Record<DatabaseKind, Promise<Functions>>> = {};
const sqlRoot = join(packageRoot, 'sql');
/** A quoted string or name, which is captured, or a run of comments and blanks. */
const quotedOrBlank = /('[^']*'|"[^"]*")|(?:--.*|\/\*[\s\S]*?\*\/|\s)+/g;

/** A glob for the migrations. The package's own path is escaped, since it may hold a character such as `[`. */
export function migrationsPattern(kind: DatabaseKind): string {
  return `${join(sqlRoot, kind, 'migrations').replace(/[\\*?[\]{}()]/g, '\\$&')}/*.sql`;
}

/** The number of the newest migration, with which its file's name begins. */
export async function lastMigration(kind: DatabaseKind): Promise<number> {
  const files = await readdir(join(sqlRoot, kind, 'migrations'));
  return Math.max(
    ...files.filter((file) => file.endsWith('.sql')).map((file) => Number.parseInt(file, 10) || 0),
  );
}

/** All the functions of one kind of database, and a hash that ignores comments, layout and the files' names. */
export function readFunctions(kind: DatabaseKind): Promise<Functions> {
  loaded[kind] ??= loadFunctions(kind);
  return loaded[kind];
}

async function loadFunctions(kind: DatabaseKind): Promise<Functions> {
  const texts: string[] = [];
  for (const folder of [join(sqlRoot, 'common', 'functions'), join(sqlRoot, kind, 'functions')]) {
    const files = (await readdir(folder, { recursive: true })).filter((file) => file.endsWith('.sql')).sort();
    texts.push(...(await Promise.all(files.map((file) => readFile(join(folder, file), 'utf8')))));
  }
  const sources = texts.map((text) => text.replaceAll('\r\n', '\n'));
  const code = sources.map((text) => text.replace(quotedOrBlank, (_, quoted) => quoted ?? ' ').trim());
  return {
    text: sources.join('\n'),
    hash: createHash('sha256').update(code.sort().join('\n')).digest('hex').slice(0, 16),
  };
}
