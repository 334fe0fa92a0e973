import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { parseEnv } from 'node:util';
import { Problem } from '../../core/problem.ts';

/** The key that the last start wrote. The cluster keeps only its hash, so this is the one copy. */
export async function readSavedKey(file: string): Promise<string | undefined> {
  if (!existsSync(file)) return undefined;
  const { RANKSHARD_KEY: key } = parseEnv(await readFile(file, 'utf8')) as NodeJS.Dict<string>;
  if (key === undefined) {
    throw new Problem('conflict', `${file} is not from rankshard dev. Move it away, or pass another --dir.`);
  }
  return key;
}

/** Replaces the file at once with `NAME=value` lines that only their owner can read. */
export async function writeEnvFile(file: string, values: NodeJS.Dict<string>): Promise<void> {
  const lines = Object.entries(values).flatMap(([name, value]) => (value ? `${name}=${value}\n` : []));
  await writeFile(`${file}.new`, lines.join(''), { mode: 0o600, flush: true });
  await rename(`${file}.new`, file);
}
