import { fstatSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { manifestName } from '../../cluster/files/manifest.ts';
import { Problem } from '../../core/problem.ts';
import { photosLayout } from './photo-rows.ts';
import type { DateOrder } from './time-parser.ts';
import { votesLayout } from './vote-rows.ts';

export interface ImportOptions {
  readonly photos?: string;
  readonly votes?: string;
  readonly dir?: string;
  readonly column?: ReadonlyMap<string, string>;
  readonly header?: readonly string[];
  readonly scale?: string;
  readonly encoding?: string;
  readonly dateOrder?: DateOrder;
  readonly timeZone?: string;
  readonly createPhotos?: boolean;
  readonly rejects?: string;
  readonly dryRun?: boolean;
}

export interface ImportPaths {
  readonly photos?: string | undefined;
  readonly votes?: string | undefined;
  readonly manifest?: string;
}

/** The files to read. Refuses options that do not go together. */
export function pathsToImport({ dir, column, header, rejects, ...given }: ImportOptions): ImportPaths {
  const paths = dir
    ? { photos: join(dir, 'photos.csv'), votes: join(dir, 'votes.csv'), manifest: join(dir, manifestName) }
    : { photos: given.photos, votes: given.votes };
  const { photos, votes } = paths;
  if (!photos && !votes) throw invalid('There is nothing to import. Pass --photos, --votes or --dir.');
  if (photos === '-' && votes === '-') throw invalid('Standard input can be only one of the two files.');
  if (header && photos && votes)
    throw invalid('--header describes one file. Import the photos, and then the votes.');
  const known = new Set([...(photos ? photosLayout.columns : []), ...(votes ? votesLayout.columns : [])]);
  for (const name of column?.keys() ?? []) {
    if (!known.has(name)) throw invalid(`--column ${name} is not one of ${[...known].join(', ')}.`);
  }
  const inputs = Object.values(paths).flatMap((path) => (path ? identityOf(path) : []));
  if (rejects && identityOf(rejects).some((identity) => inputs.includes(identity))) {
    throw invalid(`--rejects would overwrite ${rejects}, which is being imported. Name another file.`);
  }
  return paths;
}

/** What makes a file the same under any name, if it exists. */
function identityOf(path: string): string[] {
  const stats = path === '-' ? fstatSync(0) : statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? [`${stats.dev}:${stats.ino}`] : [];
}

function invalid(message: string): Problem {
  return new Problem('invalid', message);
}
