import type { Photo } from '../../core/photo.ts';
import type { PhotoId } from '../../core/photo-id.ts';
import {
  compareKeys,
  type ListName,
  type ListPrefix,
  listEnd,
  listStart,
  type SortKey,
} from '../../core/sort-key.ts';
import { readList } from '../../index-db/lists.ts';
import type { Database } from '../../postgres/database.ts';
import type { BoardMirror, Census } from '../view/board-mirror.ts';
import { headCapacity } from '../view/list-head.ts';
import { tolerableLagMs, type View } from '../view/view.ts';
import type { BoardSource } from './board-source.ts';

/** How long a table's floor is trusted to say that a page lies beyond it. */
const floorKeptMs = 10_000;

/** The ranking of all photos: counters from the view, and lists from the top and latest tables. */
export class GlobalSource implements BoardSource {
  readonly tag = undefined;
  readonly #index: Database;
  readonly #view: View;
  readonly #floors = new Map<ListName, { readonly floor: SortKey; readonly untilMs: number }>();

  constructor(index: Database, view: View) {
    this.#index = index;
    this.#view = view;
  }

  mirror(): BoardMirror {
    return this.#view.memory.global;
  }

  census(ids: readonly PhotoId[], read: readonly Photo[]): Promise<Census> {
    return this.#view.census(ids, read);
  }

  readHead(list: ListName): Promise<ListPrefix> {
    return readList(this.#index, list, listStart(list), headCapacity);
  }

  readTable(list: ListName, after: SortKey, take: number): Promise<ListPrefix> | undefined {
    const known = this.#floors.get(list);
    const floor = known && performance.now() < known.untilMs ? known.floor : listEnd;
    // When the index is down or behind, the shards still have the whole answer.
    if (compareKeys(after, floor) >= 0 || this.#view.lag.ms > tolerableLagMs) return undefined;
    return readList(this.#index, list, after, take).then((prefix) => {
      if (prefix.keys.length < take)
        this.#floors.set(list, { floor: prefix.floor, untilMs: performance.now() + floorKeptMs });
      return prefix;
    });
  }

  async catchUp(): Promise<void> {
    await this.#view.catchUp();
  }
}
