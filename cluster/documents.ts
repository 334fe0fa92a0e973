import type { Photo } from '../core/photo.ts';
import { type PhotoId, slotOfPhoto } from '../core/photo-id.ts';
import type { Links } from './links.ts';
import type { Reads } from './reads.ts';
import type { View } from './view/view.ts';

/** Photos by id, in order, with undefined for each that does not exist. */
export class Documents {
  readonly #links: Links;
  readonly #view: View;
  readonly #reads: Reads;

  constructor(links: Links, view: View, reads: Reads) {
    this.#links = links;
    this.#view = view;
    this.#reads = reads;
  }

  /** As their shards have them now. */
  async read(ids: readonly PhotoId[]): Promise<(Photo | undefined)[]> {
    const found = await this.#reads.photos(ids);
    return ids.map((id) => found.get(id));
  }

  /** No older than the view. The cache does not speak for a shard that is down: it may have missed writes. */
  cached(ids: readonly PhotoId[]): Promise<(Photo | undefined)[]> {
    const { topology, heads } = this.#links;
    const needsDownShard =
      topology.parts.some(({ shard }) => heads.isDown(shard)) &&
      ids.some((id) => heads.isDown(topology.ownerOf(slotOfPhoto(id))));
    return needsDownShard
      ? this.read(ids)
      : this.#view.memory.photos.get(ids, (missing) => this.#reads.photos(missing));
  }
}
