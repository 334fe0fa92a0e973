import { keyCursors, type Page } from '../../core/cursor.ts';
import type { Photo } from '../../core/photo.ts';
import { formatPhotoId, type PhotoId } from '../../core/photo-id.ts';
import {
  absent,
  hidden,
  isRanked,
  type PhotoState,
  stateOf,
  uncounted,
  unknown,
} from '../../core/photo-states.ts';
import { noSuchPhoto } from '../../core/problem.ts';
import { maxRating, minRating, type Rating } from '../../core/rating.ts';
import type { Histogram, Standing } from '../../core/schemas/ranks.ts';
import {
  compareKeys,
  keyBefore,
  keyIn,
  type ListName,
  listEnd,
  listStart,
  type SortKey,
} from '../../core/sort-key.ts';
import { histogramOf, rankOf, standingOf, unrankedStanding } from '../../core/standing.ts';
import type { Documents } from '../documents.ts';
import type { Census } from '../view/board-mirror.ts';
import type { View } from '../view/view.ts';
import type { BoardLists } from './board-lists.ts';
import type { BoardSource } from './board-source.ts';
import { collect, type Listing } from './collect.ts';
import { type Surroundings, surround } from './surround.ts';

export interface PageQuery {
  readonly limit: number;
  readonly cursor?: string;
  readonly offset?: number;
  readonly lowest?: Rating;
  readonly highest?: Rating;
}

/** One ranking, global or within a tag: ranks, ties, pages and windows. */
export class Board {
  readonly #source: BoardSource;
  readonly #lists: BoardLists;
  readonly #view: View;
  readonly #documents: Documents;

  constructor(source: BoardSource, lists: BoardLists, view: View, documents: Documents) {
    this.#source = source;
    this.#lists = lists;
    this.#view = view;
    this.#documents = documents;
  }

  /** Waits until this board reflects every write acknowledged so far. */
  catchUp(): Promise<void> {
    return this.#source.catchUp();
  }

  /** A photo's standing with no I/O, or undefined when that takes `standingsOf`. */
  standingInMemory(id: PhotoId, text: string): Standing | undefined {
    const state = this.#view.stateOf(id);
    const census = state > hidden ? this.#source.mirror() : undefined;
    return census && this.#standing(id, text, state, census);
  }

  /** The standings of photos, in order, with undefined for each that does not exist for this caller. */
  async standingsOf(ids: readonly PhotoId[], withHidden: boolean): Promise<(Standing | undefined)[]> {
    const before = new Map(ids.map((id) => [id, this.#view.stateOf(id)]));
    const wanted = ids.filter((id) => needsDocument(this.#view.stateOf(id)));
    const read = (await this.#documents.read(wanted)).filter((photo) => photo !== undefined);
    const documents = new Map(read.map((photo) => [photo.id, photo]));
    const existing = ids.filter((id) => documents.has(id) || (before.get(id) as PhotoState) > hidden);
    const census = await this.#source.census(existing, read);
    return ids.map((id) => {
      const photo = documents.get(id);
      const now = this.#view.stateOf(id);
      // Memory may have been replaced meanwhile, or the photo hidden. Its earlier state is then the answer.
      const earlier = photo ? stateOf(photo) : Math.max(before.get(id) as PhotoState, absent);
      const state = !needsDocument(now) || (now === hidden && photo) ? now : earlier;
      if (state === absent || (state === hidden && !withHidden)) return undefined;
      if (state !== hidden) return this.#standing(id, formatPhotoId(id), state, census);
      return unrankedStanding(formatPhotoId(id), census.counters, photo?.rating ?? null, census.counted(id));
    });
  }

  /** The standing that one more photo with this rating would have. */
  async standingFor(rating: Rating): Promise<Standing> {
    return standingOf(null, (await this.#source.census([], [])).counters, rating, absent);
  }

  /** The rank of each of these photos, for the rating that its document shows. */
  async ranksOf(photos: readonly Photo[]): Promise<(number | null)[]> {
    const census = await this.#source.census(
      photos.map(({ id }) => id),
      photos,
    );
    return photos.map(({ id, rating, hidden }) =>
      rating === null || hidden ? null : rankOf(census.counters, rating, census.counted(id)),
    );
  }

  async histogram(buckets: number): Promise<Histogram> {
    return histogramOf((await this.#source.census([], [])).counters, buckets);
  }

  async page(list: ListName, query: PageQuery): Promise<Page<Photo>> {
    const { limit, lowest = minRating, highest = maxRating } = query;
    const scope = [list, this.#source.tag, lowest, highest];
    const after =
      keyCursors.parse(scope, query.cursor) ?? (await this.#seek(list, highest, query.offset ?? 0));
    const end = list === 'top' ? keyBefore(lowest - 1) : listEnd;
    const found = await collect(this.#listing(list, end), after, limit + 1);
    const { items, next } = keyCursors.page(scope, found, limit, ({ key }) => key);
    return { items: items.map(({ photo }) => photo), next };
  }

  /** `limit` photos with this one in the middle, or as near to it as the ends of the ranking allow. */
  async around(id: PhotoId, limit: number, withHidden: boolean): Promise<Photo[]> {
    const [photo] = await this.#documents.read([id]);
    if (!photo || (photo.hidden && !withHidden)) throw noSuchPhoto();
    const key = this.#keyOf('top', photo);
    if (!key) return [];

    const ranking: Surroundings = {
      keys: (middle, above, below) => this.#lists.around(middle, above, below),
      // Windows seldom overlap, so their photos would only push the often read ones out of the cache.
      photos: (ids) => this.#documents.read(ids),
      keyOf: (other) => this.#keyOf('top', other),
    };
    return surround(ranking, { key, photo }, limit);
  }

  #standing(id: PhotoId, text: string, state: PhotoState, census: Census): Standing {
    const counted = census.counted(id);
    const { tag } = this.#source;
    const isOnBoard =
      tag === undefined || (this.#view.memory.ownTagsOf(id)?.includes(tag) ?? counted !== absent);
    if (isRanked(state) && isOnBoard) return standingOf(text, census.counters, state, counted);
    return unrankedStanding(text, census.counters, isRanked(state) ? state : null, counted);
  }

  /** The key after which a page starts. The counters jump to the right rating, which leaves only a tie to walk. */
  async #seek(list: ListName, highest: Rating, offset: number): Promise<SortKey> {
    if (list === 'latest') return this.#lists.skip(list, listStart(list), offset);
    if (offset === 0) return keyBefore(highest);
    const { counters } = await this.#source.census([], []);
    const place = counters.above(highest) + offset;
    const rating = counters.ratingAt(place);
    return rating === undefined
      ? listEnd
      : this.#lists.skip(list, keyBefore(rating), place - counters.above(rating));
  }

  #listing(list: ListName, end: SortKey): Listing {
    const isWanted = (key: SortKey): boolean => compareKeys(key, end) < 0;
    return {
      keys: async (after, take) => (await this.#lists.read(list, after, take)).filter(isWanted),
      photos: (ids) => this.#documents.cached(ids),
      keyOf: (photo) => {
        const key = this.#keyOf(list, photo);
        return key && isWanted(key) ? key : undefined;
      },
    };
  }

  #keyOf(list: ListName, photo: Photo): SortKey | undefined {
    const { tag } = this.#source;
    return tag === undefined || photo.tags.includes(tag) ? keyIn(list, photo.id, photo) : undefined;
  }
}

/** Whether a standing takes more than this state: its shard knows better, or it knows a hidden photo's rating. */
function needsDocument(state: PhotoState): boolean {
  return state === unknown || state === uncounted || state === hidden;
}
