import { LRUCache } from 'lru-cache';
import { Photo } from '../../core/photo.ts';
import type { PhotoId } from '../../core/photo-id.ts';

type Loading = Promise<Photo | undefined>;

const maxBytes = 32 * 1024 * 1024;
const loadingBytes = 200;

/** The photos that lists show. A change drops its photo, so what is here is never older than the view. */
export class PhotoCache {
  readonly #entries = new LRUCache<PhotoId, Photo | Loading>({
    maxSize: maxBytes,
    sizeCalculation: (entry) => (entry instanceof Photo ? entry.bytes : loadingBytes),
  });

  get(id: PhotoId, read: (id: PhotoId) => Loading): Photo | Loading {
    const known = this.#entries.get(id);
    if (known) return known;

    const loading = read(id);
    this.#entries.set(id, loading);
    const settle = (photo?: Photo): void => {
      // If a change dropped the entry meanwhile, this load may be from before that change.
      if (this.#entries.peek(id) !== loading) return;
      if (photo) this.#entries.set(id, photo);
      else this.#entries.delete(id);
    };
    loading.then(settle, () => settle());
    return loading;
  }

  drop(id: PhotoId): void {
    this.#entries.delete(id);
  }
}
