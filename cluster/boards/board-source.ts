import type { Photo } from '../../core/photo.ts';
import type { PhotoId } from '../../core/photo-id.ts';
import type { ListName, ListPrefix, SortKey } from '../../core/sort-key.ts';
import type { BoardMirror, Census } from '../view/board-mirror.ts';

/** Where a board's facts come from. This is all that differs between the global ranking and a tag. */
export interface BoardSource {
  readonly tag: string | undefined;
  /** The board in memory, if it is there. */
  mirror(): BoardMirror | undefined;
  /** The counters, and how they count these photos. `read` are those of them that came from their shards. */
  census(ids: readonly PhotoId[], read: readonly Photo[]): Promise<Census>;
  /** The start of a list, no older than the view. */
  readHead(list: ListName): Promise<ListPrefix>;
  /** What a table in the index database has of a list after `after`, if it is worth asking. */
  readTable(list: ListName, after: SortKey, take: number): Promise<ListPrefix> | undefined;
  /** Waits until the board reflects every write acknowledged so far. */
  catchUp(): Promise<void>;
}
