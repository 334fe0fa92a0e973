import type { RowSource } from '../../cluster/files/origin.ts';
import type { VoteRow } from '../../cluster/files/vote-block.ts';
import { Problem } from '../../core/problem.ts';
import type { PhotoRow } from '../../shard-db/files.ts';
import { parseScale } from './cell-values.ts';
import { Columns } from './columns.ts';
import type { ImportOptions, ImportPaths } from './import-options.ts';
import { InputFile, type InputOptions } from './input-file.ts';
import { photoParser, photosLayout } from './photo-rows.ts';
import { TimeParser } from './time-parser.ts';
import { voteParser, votesLayout } from './vote-rows.ts';

export interface OpenFiles {
  readonly photos: RowSource<PhotoRow> | undefined;
  readonly votes: RowSource<VoteRow> | undefined;
  /** Once the files are read: refuses a `--column` that neither of them had, which is most likely misspelled. */
  assertColumnsFound(): void;
}

/** Sets up the reading of an import's files as its options ask. */
export function openFiles(
  paths: ImportPaths,
  options: ImportOptions,
  output: Pick<InputOptions, 'rejects' | 'note'>,
): OpenFiles {
  const { column, header, encoding, dateOrder, timeZone } = options;
  const scale = options.scale === undefined ? undefined : parseScale(options.scale);
  const times = new TimeParser({ dateOrder, timeZone, note: output.note });
  const input = { ...output, header, encoding };
  const photos = new Columns(photosLayout, column);
  const votes = new Columns(votesLayout, column);
  return {
    photos: paths.photos
      ? new InputFile(paths.photos, photos, photoParser(photos, times, scale, output.note), input)
      : undefined,
    votes: paths.votes
      ? new InputFile(paths.votes, votes, voteParser(votes, times, scale), input)
      : undefined,
    assertColumnsFound() {
      for (const [name, source] of column ?? []) {
        if (source === '' || photos.renamed.has(name) || votes.renamed.has(name)) continue;
        throw new Problem(
          'invalid',
          `--column ${name}=${source}: there is no column ${source}. Check its spelling.`,
        );
      }
    },
  };
}
