import { LRUCache } from 'lru-cache';
import type { Photo } from '../../core/photo.ts';
import type { PhotoId } from '../../core/photo-id.ts';

type Found = ReadonlyMap<PhotoId, Photo>;

const maxBytes = 32 * 1024 * 1024;

/** The photos that lists show. A change drops its photo, so what is here is never older than the view. */
export class PhotoCache {
  readonly #photos = new LRUCache<PhotoId, Photo>({
    maxSize: maxBytes,
    sizeCalculation: ({ bytes }) => bytes,
  });
  readonly #loading = new Map<PhotoId, Promise<Found>>();

  /** The photos in order. Those that are neither here nor on their way come from one call of `read`. */
  async get(
    ids: readonly PhotoId[],
    read: (ids: PhotoId[]) => Promise<Found>,
  ): Promise<(Photo | undefined)[]> {
    const photos = ids.map((id) => this.#photos.get(id));
    if (!photos.includes(undefined)) return photos;

    const unasked = ids.filter((id, index) => !photos[index] && !this.#loading.has(id));
    if (unasked.length > 0) this.#load(unasked, read(unasked));
    const loadOf = ids.map((id, index) => (photos[index] ? undefined : this.#loading.get(id)));
    const loads = [...new Set(loadOf)];
    const found = await Promise.all(loads);
    return ids.map((id, index) => photos[index] ?? found[loads.indexOf(loadOf[index])]?.get(id));
  }

  drop(id: PhotoId): void {
    this.#photos.delete(id);
    this.#loading.delete(id);
  }

  #load(ids: readonly PhotoId[], loading: Promise<Found>): void {
    for (const id of ids) this.#loading.set(id, loading);
    const settle = (found?: Found): void => {
      for (const id of ids) {
        // If a change dropped the photo meanwhile, this load may be from before that change.
        if (this.#loading.get(id) !== loading) continue;
        this.#loading.delete(id);
        const photo = found?.get(id);
        if (photo) this.#photos.set(id, photo);
      }
    };
    loading.then(settle, () => settle());
  }
}
