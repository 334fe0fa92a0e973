import { limits } from '../../../core/limits.ts';
import type { ViewState } from '../view/view-state.ts';
import { isPermanent } from './board-cache.ts';

/** The memory of a state's caches, in bytes. */
export interface CacheUse {
  readonly budget: number;
  readonly tags: number;
  readonly boards: number;
  readonly pages: number;
  readonly documents: number;
}

const maxIdleSeconds = 600;
/** Callers can make up any number of tags, and reading an empty one again costs little. */
const maxIdleSecondsIfEmpty = 10;
/**
 * The others leave documents this much of the budget, or up to `whole` if that holds every photo. A page waits for a shard if
 * any of its photos is missing, so the last few of them are worth more than the boards that are read least.
 */
const documentsShare = { least: 1 / 8, whole: 2 / 3 };

export function cacheUse({ table, tags, boards, pages, documents, cacheBytes }: ViewState): CacheUse {
  const sum = (kept: readonly { bytes: number }[]): number =>
    kept.reduce((total, { bytes }) => total + bytes, 0);
  return {
    budget: cacheBytes ?? limits.cacheBytes + limits.cacheBytesPerPhoto * table.rowCount,
    tags: sum([...tags.values()]),
    boards: sum(boards.all.filter((board) => !isPermanent(board))),
    pages: pages.bytes,
    documents: documents.bytes,
  };
}

/** Drops the boards and tag sets that are idle, and then the least recently read until the rest fit. Call it once a second. */
export function keepWithinBudget(state: ViewState, budget: number = cacheUse(state).budget): void {
  const { tags, boards, documents } = state;
  const use = cacheUse(state);
  const allFit = documents.bytesForAll <= documentsShare.whole * budget;
  const reserved = Math.max(documentsShare.least * budget, allFit ? use.documents : 0);
  let free = budget - use.tags - use.boards - use.pages;
  for (let idleSeconds = maxIdleSeconds; idleSeconds >= 0; idleSeconds = Math.ceil(idleSeconds / 2) - 1) {
    const isDue = (kept: { idleSeconds: number }): boolean =>
      kept.idleSeconds >= idleSeconds && (idleSeconds === maxIdleSeconds || free < reserved);
    for (const board of boards.all) {
      if (isPermanent(board) || !isDue(board)) continue;
      boards.drop(board);
      free += board.bytes;
    }
    for (const [tag, set] of tags) {
      const isIdleAndEmpty = set.rows.size === 0 && set.idleSeconds >= maxIdleSecondsIfEmpty;
      if (set.holders > 0 || !(isIdleAndEmpty || isDue(set))) continue;
      tags.delete(tag);
      free += set.bytes;
    }
    if (free >= reserved) break;
  }
  for (const kept of [...boards.all, ...tags.values()]) kept.idleSeconds++;
  documents.resize(Math.max(free, 0));
}
