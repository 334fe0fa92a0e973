import { Photo } from '../core/photo.ts';
import { type PhotoId, slotOfPhoto } from '../core/photo-id.ts';
import type { Links } from './links.ts';
import type { Reads } from './reads.ts';
import type { View } from './view/view.ts';

/** Photos by id, in order, with undefined for each that does not exist. */
export class Documents {
  readonly #links: Links;
  readonly #view: View;
  readonly #read: (id: PhotoId) => Promise<Photo | undefined>;

  constructor(links: Links, view: View, reads: Reads) {
    this.#links = links;
    this.#view = view;
    this.#read = (id) => reads.photo(id);
  }

  /** As their shards have them now. */
  read(ids: readonly PhotoId[]): Promise<(Photo | undefined)[]> {
    return Promise.all(ids.map(this.#read));
  }

  /** No older than the view. The cache does not speak for a shard that is down: it may have missed writes. */
  async cached(ids: readonly PhotoId[]): Promise<(Photo | undefined)[]> {
    const { topology, heads } = this.#links;
    const { photos } = this.#view.memory;
    const allUp = topology.parts.every(({ shard }) => !heads.isDown(shard));
    const entries = ids.map((id) =>
      allUp || !heads.isDown(topology.ownerOf(slotOfPhoto(id))) ? photos.get(id, this.#read) : this.#read(id),
    );
    return entries.every((entry) => entry instanceof Photo) ? entries : Promise.all(entries);
  }
}
