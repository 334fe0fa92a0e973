import { slotOf } from '../../core/hash.ts';
import type { PhotoId } from '../../core/photo-id.ts';
import { Problem } from '../../core/problem.ts';
import { type ListName, type ListPrefix, listEnd, listStart } from '../../core/sort-key.ts';
import { readBoardRatings } from '../../shard-db/boards.ts';
import { freshWaitMs } from '../barrier.ts';
import type { Links } from '../links.ts';
import type { BoardMirror, Census, TagMirror } from '../view/board-mirror.ts';
import { headCapacity } from '../view/list-head.ts';
import type { Memory } from '../view/memory.ts';
import type { View } from '../view/view.ts';
import { ratingsPerPage } from '../view/warm-up.ts';
import type { BoardSource } from './board-source.ts';
import type { ShardLists } from './shard-lists.ts';

/** One tag's board: from memory once the tag is hot, and otherwise from the shard that its hash picks. */
export class TagSource implements BoardSource {
  readonly tag: string;
  readonly #links: Links;
  readonly #view: View;
  readonly #lists: ShardLists;

  constructor(tag: string, links: Links, view: View, lists: ShardLists) {
    this.tag = tag;
    this.#links = links;
    this.#view = view;
    this.#lists = lists;
  }

  mirror(): BoardMirror | undefined {
    return this.#view.memory.tags.get(this.tag);
  }

  async census(ids: readonly PhotoId[]): Promise<Census> {
    const mirror = this.mirror();
    if (mirror) return mirror;

    const census = await this.#lists.census(this.tag, ids);
    const { memory } = this.#view;
    if (memory.tags.earns(this.tag, census.counters.total)) {
      this.#links.inBackground(memory.tags.load(this.tag, (empty) => this.#fill(empty, memory)));
    }
    return census;
  }

  async readHead(list: ListName): Promise<ListPrefix> {
    await this.#reach(this.#view.memory.mark.batch);
    const keys = await this.#lists.read(this.tag, list, listStart(list), headCapacity);
    return { keys, floor: keys[headCapacity - 1] ?? listEnd };
  }

  readTable(): undefined {
    return undefined;
  }

  async catchUp(): Promise<void> {
    await this.#reach(await this.#view.catchUp());
  }

  #reach(batch: number): Promise<void> {
    return this.#links.barrier.boardsInSlot(slotOf(this.tag), batch, freshWaitMs);
  }

  /** The mirror has every change after the memory's batch, so the shard must have every one up to there. */
  async #fill(mirror: TagMirror, memory: Memory): Promise<void> {
    const { topology, signal } = this.#links;
    await this.#reach(memory.mark.batch);
    let newest = 0;
    for (let after: PhotoId | undefined = 0; after !== undefined; ) {
      signal.throwIfAborted();
      const from: PhotoId = after;
      const page = await topology.onOwner(slotOf(this.tag), (shard) =>
        readBoardRatings(shard, this.tag, from, ratingsPerPage),
      );
      mirror.learnPage(page);
      newest = page.batch;
      after = page.photos[ratingsPerPage - 1];
    }
    if (!(await this.#view.advanced.until(() => memory.mark.batch >= newest, freshWaitMs, signal))) {
      throw new Problem('unavailable', 'The view did not catch up with a tag board in time.');
    }
  }
}
