import type { Change } from '../../../core/change.ts';
import { type Photo, type Tally, withTally } from '../../../core/photo.ts';
import type { PhotoId } from '../../../core/photo-id.ts';
import type { Rating } from '../../../core/rating.ts';
import type { PhotosRead } from '../../photos/reads.ts';
import { grown } from '../structures/grown.ts';
import type { PhotoTable } from '../structures/photo-table.ts';
import type { Row } from '../structures/row-index.ts';
import { RecordQueue } from './record-queue.ts';

/** A read that is on its way, and the last vote that each of its photos has had meanwhile. */
interface Load {
  readonly read: Promise<PhotosRead>;
  readonly votes: Map<PhotoId, Change>;
  isNeeded: boolean;
}

/** The numbers of a record: those of a photo's figures that the photo table does not have. */
const field = { baseRating: 0, baseVotes: 1, average: 2, previousRating: 3, stars: 4 } as const;
const noRating = -(2 ** 30);
/** In place of the average: the photo was read with a vote that the table has yet to get. That vote will fill it in. */
const awaitsVote = noRating - 1;
const maxReads = 255;
/** The counts are halved after this many reads for each row, so that what was popular once can be forgotten. */
const readsPerHalving = 4;

/** The photos that lists show. A vote updates its photo here, and any other change drops it, so none is older than the state. */
export class DocumentCache {
  readonly #table: PhotoTable;
  readonly #records = new RecordQueue();
  readonly #loads = new Map<PhotoId, Load>();
  /** How often each row was asked for lately, whether or not it was here. */
  #reads = new Uint8Array();
  #readsSinceHalving = 0;
  #maxBytes = 0;

  constructor(table: PhotoTable) {
    this.#table = table;
  }

  get bytes(): number {
    return this.#records.bytes;
  }

  /** About what it would take to hold every photo. */
  get bytesForAll(): number {
    return (this.bytes / Math.max(this.#records.size, 1)) * this.#table.rowCount;
  }

  /** Sets its share of the memory budget. To shrink, it drops the photos that are read least. */
  resize(maxBytes: number): void {
    this.#maxBytes = maxBytes;
    // Each photo that is spared raises the bar a little, so this ends even if all are popular.
    for (let bar = 2; this.bytes > maxBytes; ) {
      if (this.#records.shift((row) => this.#readsOf(row) >= bar)) bar += 1 / 64;
    }
  }

  /** `peek`, for a list. */
  get(row: Row): Photo | undefined {
    if (row >= this.#reads.length) this.#reads = grown(this.#reads, this.#table.rowCount);
    this.#reads[row] = Math.min(this.#readsOf(row) + 1, maxReads);
    if (++this.#readsSinceHalving > readsPerHalving * this.#reads.length) {
      this.#readsSinceHalving = 0;
      for (let other = 0; other < this.#reads.length; other++) (this.#reads[other] as number) >>= 1;
    }
    return this.peek(row);
  }

  peek(row: Row): Photo | undefined {
    const table = this.#table;
    return this.#records.open(row, (words, at, count) => {
      if (words[at + field.average] === awaitsVote) return undefined;
      const stars: number[] = [];
      for (let star = field.stars; star < count; star++) stars.push(words[at + star] as number);
      return {
        id: table.id(row),
        hidden: false,
        addedMs: table.addedMs(row),
        baseRating: ratingIn(words[at + field.baseRating]),
        baseVotes: words[at + field.baseVotes] as number,
        votes: table.votes(row),
        points: table.points(row),
        rating: table.rating(row),
        previousRating: ratingIn(words[at + field.previousRating]),
        average: ratingIn(words[at + field.average]),
        stars,
        detailsJson: this.#records.text(row),
      };
    });
  }

  /**
   * Reads photos into the cache. Those that are not on their way already come from one call of `read`.
   * With `isNeeded`, a full cache takes them however seldom they are read.
   */
  load(
    ids: readonly PhotoId[],
    read: (ids: PhotoId[]) => Promise<PhotosRead>,
    isNeeded: boolean,
  ): Promise<PhotosRead[]> {
    const unasked = ids.filter((id) => !this.#loads.has(id));
    if (unasked.length > 0) {
      const load: Load = {
        isNeeded,
        votes: new Map(),
        read: read(unasked).then(
          (found) => {
            this.#settle(load, unasked, found);
            return found;
          },
          (error) => {
            this.#settle(load, unasked);
            throw error;
          },
        ),
      };
      for (const id of unasked) this.#loads.set(id, load);
    }
    const loads = [...new Set(ids.map((id) => this.#loads.get(id) as Load))];
    for (const load of loads) load.isNeeded ||= isNeeded;
    return Promise.all(loads.map((load) => load.read));
  }

  /** Call it before the table takes the change, while the photo still has its row. */
  apply(change: Change): void {
    const { photo, kind, addedMs } = change;
    const row = this.#table.rowOf(photo);
    if (kind === 'rated' && addedMs !== null) {
      this.#records.open(row, (words, at, count) => {
        // The stars are of another length only after a change of scale.
        if (change.stars?.length === count - field.stars) words.set(tallyWords(change), at + field.average);
        else this.#records.remove(row);
      });
      this.#loads.get(photo)?.votes.set(photo, change);
    } else {
      this.#records.remove(row);
      this.#loads.delete(photo);
    }
  }

  #settle(load: Load, ids: readonly PhotoId[], found?: PhotosRead): void {
    for (const id of ids) {
      // If a change dropped the photo meanwhile, this read may be from before that change.
      if (this.#loads.get(id) !== load) continue;
      this.#loads.delete(id);
      const photo = found?.photos.get(id);
      const vote = load.votes.get(id);
      if (photo) this.#store(vote ? withTally(photo, vote) : photo, load.isNeeded);
    }
  }

  #store(photo: Photo, isNeeded: boolean): void {
    const table = this.#table;
    const row = table.rowOf(photo.id);
    if (row < 0 || photo.hidden || photo.addedMs !== table.addedMs(row)) return;
    if (this.peek(row)?.stars.length === photo.stars.length) return;
    // A photo takes the place only of those that are read less, so a crawler pushes out nothing popular.
    const reads = isNeeded ? Infinity : this.#readsOf(row);
    while (this.bytes > this.#maxBytes) {
      if (this.#records.shift((oldest) => this.#readsOf(oldest) >= reads)) return;
    }
    const numbers = [photo.baseRating ?? noRating, photo.baseVotes, ...tallyWords(photo)];
    const { rating, votes, points } = photo;
    if (rating !== table.rating(row) || votes !== table.votes(row) || points !== table.points(row))
      numbers[field.average] = awaitsVote;
    this.#records.push(row, numbers, photo.detailsJson);
  }

  #readsOf(row: Row): number {
    return this.#reads[row] ?? 0;
  }
}

function tallyWords({ average, previousRating, stars = [] }: Tally): number[] {
  return [average ?? noRating, previousRating ?? noRating, ...stars];
}

function ratingIn(word: number | undefined): Rating | null {
  return word === noRating ? null : (word as Rating);
}
