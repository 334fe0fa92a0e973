import { slotOf } from '../core/hash.ts';
import type { Photo } from '../core/photo.ts';
import { type PhotoId, slotOfPhoto } from '../core/photo-id.ts';
import { findKeys, readPhotos } from '../shard-db/photos.ts';
import { readVotes, type StoredVote } from '../shard-db/votes.ts';
import { batchedByShard } from './shard-batchers.ts';
import type { Topology } from './topology.ts';

/** Point reads from the shards. Those that arrive together share one query on each shard. */
export class Reads {
  readonly #topology: Topology;
  readonly #photos = batchedByShard(readPhotos);
  readonly #votes = batchedByShard(readVotes);
  readonly #keys = batchedByShard(findKeys);

  constructor(topology: Topology) {
    this.#topology = topology;
  }

  photo(id: PhotoId): Promise<Photo | undefined> {
    return this.#topology.onOwner(slotOfPhoto(id), (shard) => this.#photos(shard, id));
  }

  vote(photo: PhotoId, voter: string): Promise<StoredVote | undefined> {
    return this.#topology.onOwner(slotOfPhoto(photo), (shard) => this.#votes(shard, { photo, voter }));
  }

  idOfKey(user: string, key: string): Promise<PhotoId | null> {
    const slot = slotOf(user);
    return this.#topology.onOwner(slot, (shard) => this.#keys(shard, { slot, user, key }));
  }
}
