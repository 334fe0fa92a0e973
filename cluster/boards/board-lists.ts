import { compareKeys, type ListName, type ListPrefix, listEnd, type SortKey } from '../../core/sort-key.ts';
import type { Walk } from '../../shard-db/boards.ts';
import type { Links } from '../links.ts';
import type { ListHead } from '../view/list-head.ts';
import type { BoardSource } from './board-source.ts';
import { type ShardLists, shortSkip } from './shard-lists.ts';

/** A board's lists as sort keys, each read from the nearest place that has all of it: memory, index or shards. */
export class BoardLists {
  readonly #source: BoardSource;
  readonly #shards: ShardLists;
  readonly #links: Links;

  constructor(source: BoardSource, shards: ShardLists, links: Links) {
    this.#source = source;
    this.#shards = shards;
    this.#links = links;
  }

  /** The next `take` keys of a walk. There are fewer only at its end. */
  async read(walk: Walk, after: SortKey, take: number): Promise<readonly SortKey[]> {
    const { tag } = this.#source;
    const head = this.#head(walk === 'latest' ? 'latest' : 'top');
    if (walk === 'top-backward') {
      const isInHead = head && compareKeys(after, head.floor) <= 0;
      return isInHead ? head.before(after, take) : this.#shards.read(tag, walk, after, take);
    }

    // One place gives them all. Two would speak of two moments, and miss a photo that crossed between them.
    const whole = (prefix: ListPrefix | undefined): readonly SortKey[] | undefined =>
      prefix && (prefix.keys.length === take || compareKeys(prefix.floor, listEnd) >= 0)
        ? prefix.keys
        : undefined;
    return (
      whole(head && { keys: head.after(after, take), floor: head.floor }) ??
      whole(await this.#source.readTable(walk, after, take)) ??
      this.#shards.read(tag, walk, after, take)
    );
  }

  /** The key that lies `count` places after `after`, or the list's end. */
  async skip(list: ListName, after: SortKey, count: number): Promise<SortKey> {
    if (count === 0) return after;
    const inHead = this.#head(list)?.after(after, count)[count - 1];
    if (inHead) return inHead;
    if (count <= shortSkip) return (await this.read(list, after, count))[count - 1] ?? listEnd;
    return this.#shards.skip(this.#source.tag, list, after, count);
  }

  #head(list: ListName): ListHead | undefined {
    const head = this.#source.mirror()?.heads[list];
    if (head?.wantsLoad) this.#links.inBackground(head.load(() => this.#source.readHead(list)));
    return head;
  }
}
