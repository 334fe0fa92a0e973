import type { Database } from '../postgres/database.ts';
import { readProgress } from './feed.ts';

/** Repairs are source 0 of the feed, and each takes one position. */
export async function countRepairs(index: Database): Promise<number> {
  return (await readProgress(index)).checkpoints[0]?.position ?? 0;
}
