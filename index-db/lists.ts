import type { ListName, ListPrefix, SortKey } from '../core/sort-key.ts';
import type { Database } from '../postgres/database.ts';

export interface ShortList {
  readonly name: ListName;
  readonly floor: SortKey;
  readonly missing: number;
}

/** Up to `take` keys after `after`. The floor says how far they are all that there is. */
export async function readList(
  index: Database,
  list: ListName,
  after: SortKey,
  take: number,
): Promise<ListPrefix> {
  const { keys, floor } = await index.value<ListPrefix>('read_list', list, after, take);
  return { keys, floor: keys[take - 1] ?? floor };
}

export function shortLists(index: Database): Promise<ShortList[]> {
  return index.rows('short_lists');
}

export function beginRefill(
  index: Database,
  list: ListName,
  floor: SortKey,
  reach: SortKey,
): Promise<number | null> {
  return index.value('begin_refill', list, floor, reach);
}

export function finishRefill(index: Database, list: ListName, refill: number): Promise<void> {
  return index.value('finish_refill', list, refill);
}
