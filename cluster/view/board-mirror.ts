import type { Change } from '../../core/change.ts';
import type { Counters } from '../../core/counters.ts';
import type { PhotoId } from '../../core/photo-id.ts';
import {
  absent,
  hidden,
  type PhotoState,
  PhotoStates,
  stateOf,
  unknown,
  unrated,
} from '../../core/photo-states.ts';
import type { ListName } from '../../core/sort-key.ts';
import type { RatingsPage } from '../../shard-db/photos.ts';
import { ListHead } from './list-head.ts';

/** A board's counters at one moment, and how they count each photo that was asked about. */
export interface Census {
  readonly counters: Counters;
  counted(photo: PhotoId): PhotoState;
}

/**
 * One board in memory: its counters, each photo's state and the start of its lists.
 *
 * It loads while changes flow, with no locks. A change always writes its photo's state, and a load fills in
 * only the photos that are still unknown. Those have not changed since the mirror began, so the load is right.
 */
export abstract class BoardMirror implements Census {
  readonly counters: Counters;
  readonly heads: Readonly<Record<ListName, ListHead>> = {
    top: new ListHead('top'),
    latest: new ListHead('latest'),
  };
  protected readonly states: PhotoStates = new PhotoStates();

  constructor(counters: Counters) {
    this.counters = counters;
  }

  get bytes(): number {
    return this.states.bytes;
  }

  counted(photo: PhotoId): PhotoState {
    return this.states.get(photo);
  }

  learn(photo: PhotoId, state: PhotoState): void {
    if (this.states.get(photo) === unknown) this.store(photo, state);
  }

  learnPage({ photos, ratings }: RatingsPage): void {
    // Highest serial first, so that each slot's run is sized once.
    for (let index = photos.length - 1; index >= 0; index--) {
      const rating = ratings[index];
      this.learn(photos[index] as PhotoId, rating === 0 ? hidden : (rating ?? unrated));
    }
  }

  place(change: Change, isOnBoard: boolean): void {
    this.store(change.photo, isOnBoard ? stateOf(change) : absent);
    this.heads.top.apply(change, isOnBoard);
    this.heads.latest.apply(change, isOnBoard);
  }

  protected abstract store(photo: PhotoId, state: PhotoState): void;
}

/** The ranking of all photos. Its counters come whole from the index database, before any photo is known. */
export class GlobalMirror extends BoardMirror {
  protected store(photo: PhotoId, state: PhotoState): void {
    this.states.set(photo, state);
  }
}

/** One tag's board. Its counters are those of its own entries, so it is of use only once it has them all. */
export class TagMirror extends BoardMirror {
  override counted(photo: PhotoId): PhotoState {
    return super.counted(photo) || absent;
  }

  protected store(photo: PhotoId, state: PhotoState): void {
    this.counters.move(this.states.get(photo), state);
    this.states.set(photo, state);
  }
}
