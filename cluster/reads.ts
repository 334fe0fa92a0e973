import { slotOf } from '../core/hash.ts';
import type { Photo } from '../core/photo.ts';
import { type PhotoId, slotOfPhoto } from '../core/photo-id.ts';
import { findKeys, readPhotos } from '../shard-db/photos.ts';
import type { Shard } from '../shard-db/shard.ts';
import { readVotes, type StoredVote } from '../shard-db/votes.ts';
import { batchedByShard } from './shard-batchers.ts';
import type { Topology } from './topology.ts';

const photosPerBatch = 2560;

/** Point reads from the shards. Those that arrive together share one query on each shard. */
export class Reads {
  readonly #topology: Topology;
  /** A caller's photos on one shard travel as one item, because a promise for each would cost as much as reading it. */
  readonly #photos = batchedByShard(
    async (shard: Shard, groups: PhotoId[][]) => {
      const photos = await readPhotos(shard, groups.flat());
      return groups.map(({ length }) => photos.splice(0, length));
    },
    photosPerBatch,
    'readPhotos',
    (ids) => ids.length,
  );
  readonly #votes = batchedByShard(readVotes);
  readonly #keys = batchedByShard(findKeys);

  constructor(topology: Topology) {
    this.#topology = topology;
  }

  async photo(id: PhotoId): Promise<Photo | undefined> {
    return (await this.photos([id])).get(id);
  }

  /** Those of these photos that exist. */
  photos(ids: readonly PhotoId[]): Promise<Map<PhotoId, Photo>> {
    return this.#topology.retrying(async () => {
      const groups = new Map<Shard, PhotoId[]>();
      for (const id of ids) {
        const shard = this.#topology.ownerOf(slotOfPhoto(id));
        const group = groups.get(shard);
        if (group) group.push(id);
        else groups.set(shard, [id]);
      }
      const found = new Map<PhotoId, Photo>();
      for (const photos of await Promise.all(
        [...groups].map(([shard, group]) => this.#photos(shard, group)),
      )) {
        for (const photo of photos) if (photo) found.set(photo.id, photo);
      }
      return found;
    });
  }

  vote(photo: PhotoId, voter: string): Promise<StoredVote | undefined> {
    return this.#topology.onOwner(slotOfPhoto(photo), (shard) => this.#votes(shard, { photo, voter }));
  }

  idOfKey(user: string, key: string): Promise<PhotoId | null> {
    const slot = slotOf(user);
    return this.#topology.onOwner(slot, (shard) => this.#keys(shard, { slot, user, key }));
  }
}
