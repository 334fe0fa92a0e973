import { slotOf } from '../core/hash.ts';
import type { Photo } from '../core/photo.ts';
import { type PhotoId, slotOfPhoto } from '../core/photo-id.ts';
import { findKeys, readPhotos } from '../shard-db/photos.ts';
import type { Shard } from '../shard-db/shard.ts';
import { readVotes, type StoredVote } from '../shard-db/votes.ts';
import { batchedByShard } from './shard-batchers.ts';
import type { Topology } from './topology.ts';

/** A page's photos travel in groups, because a promise for each would cost as much as reading it. */
const photosPerGroup = 20;
const groupsPerBatch = 128;

/** Point reads from the shards. Those that arrive together share one query on each shard. */
export class Reads {
  readonly #topology: Topology;
  readonly #photos = batchedByShard(
    async (shard: Shard, groups: PhotoId[][]) => {
      const photos = await readPhotos(shard, groups.flat());
      return groups.map(({ length }) => photos.splice(0, length));
    },
    groupsPerBatch,
    'readPhotos',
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
      const open = new Map<Shard, PhotoId[]>();
      const groups: [Shard, PhotoId[]][] = [];
      for (const id of ids) {
        const shard = this.#topology.ownerOf(slotOfPhoto(id));
        let group = open.get(shard);
        if (!group || group.length === photosPerGroup) {
          group = [];
          open.set(shard, group);
          groups.push([shard, group]);
        }
        group.push(id);
      }
      const found = new Map<PhotoId, Photo>();
      for (const photos of await Promise.all(groups.map(([shard, group]) => this.#photos(shard, group)))) {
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
