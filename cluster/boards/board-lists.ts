import { compareKeys, type ListName, type ListPrefix, listEnd, type SortKey } from '../../core/sort-key.ts';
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

  /** The next `take` keys of a list. There are fewer only at its end. */
  async read(list: ListName, after: SortKey, take: number): Promise<readonly SortKey[]> {
    const head = this.#head(list);
    // One place gives them all. Two would speak of two moments, and miss a photo that crossed between them.
    const whole = (prefix: ListPrefix | undefined): readonly SortKey[] | undefined =>
      prefix && (prefix.keys.length === take || compareKeys(prefix.floor, listEnd) >= 0)
        ? prefix.keys
        : undefined;
    return (
      whole(head && { keys: head.after(after, take), floor: head.floor }) ??
      whole(await this.#source.readTable(list, after, take)) ??
      this.#shards.read(this.#source.tag, list, after, take)
    );
  }

  /** The `above` keys of the ranking before `key`, and the `below` after it, all from one place. */
  async around(key: SortKey, above: number, below: number): Promise<readonly SortKey[]> {
    const head = this.#head('top');
    if (head && compareKeys(key, head.floor) <= 0) {
      const lower = head.after(key, below);
      const isWhole = lower.length === below || compareKeys(head.floor, listEnd) >= 0;
      if (isWhole) return [...head.before(key, above), ...lower];
    }
    return this.#shards.around(this.#source.tag, key, above, below);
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
