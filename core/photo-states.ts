import { slotCount } from './hash.ts';
import { type PhotoId, serialOfPhoto, slotOfPhoto } from './photo-id.ts';
import { minRating, type Rating } from './rating.ts';
import type { Placed } from './sort-key.ts';

/** What a board knows of a photo, in 16 bits: its rating, or one of the five values below. */
export type PhotoState = number;

export const unknown: PhotoState = 0;
/** It is one of the next three, and a change to it is on its way. */
export const uncounted: PhotoState = 1;
export const absent: PhotoState = 2;
export const hidden: PhotoState = 3;
export const unrated: PhotoState = 4;

export function isRanked(state: PhotoState): state is Rating {
  return state >= minRating;
}

export function stateOf(photo: Placed): PhotoState {
  if (photo.addedMs === null) return absent;
  return photo.hidden ? hidden : (photo.rating ?? unrated);
}

/** The spare room that a run, and the array of all runs, get when they grow. */
const growth = 1.3;

/**
 * The state of every photo, at two bytes each and at most 3.4 with room to grow. Each slot has a run in one
 * shared array, indexed by serial number. A typed array for each slot would cost more than its contents.
 */
export class PhotoStates {
  static readonly fixedBytes: number = 2 * slotCount * Uint32Array.BYTES_PER_ELEMENT;

  readonly #starts = new Uint32Array(slotCount);
  readonly #lengths = new Uint32Array(slotCount);
  #runs = new Uint16Array(1024);
  #used = 0;

  get bytes(): number {
    return PhotoStates.fixedBytes + this.#runs.byteLength;
  }

  get(photo: PhotoId): PhotoState {
    const slot = slotOfPhoto(photo);
    const serial = serialOfPhoto(photo);
    if (serial > (this.#lengths[slot] as number)) return unknown;
    return this.#runs[(this.#starts[slot] as number) + serial - 1] as PhotoState;
  }

  set(photo: PhotoId, state: PhotoState): void {
    const slot = slotOfPhoto(photo);
    const serial = serialOfPhoto(photo);
    if (serial > (this.#lengths[slot] as number)) this.#lengthen(slot, Math.floor(serial * growth));
    this.#runs[(this.#starts[slot] as number) + serial - 1] = state;
  }

  /** Moves a slot's run to the free end of the array, where it can be longer. */
  #lengthen(slot: number, length: number): void {
    if (this.#used + length > this.#runs.length) this.#repack(length);
    const start = this.#starts[slot] as number;
    this.#runs.copyWithin(this.#used, start, start + (this.#lengths[slot] as number));
    this.#starts[slot] = this.#used;
    this.#lengths[slot] = length;
    this.#used += length;
  }

  /** Copies the runs, without the holes that moved ones left, into an array with `room` to spare. */
  #repack(room: number): void {
    const old = this.#runs;
    const live = this.#lengths.reduce((sum, length) => sum + length, 0);
    this.#runs = new Uint16Array(Math.ceil((live + room) * growth) + slotCount);
    this.#used = 0;
    for (let slot = 0; slot < slotCount; slot++) {
      const start = this.#starts[slot] as number;
      const end = start + (this.#lengths[slot] as number);
      this.#starts[slot] = this.#used;
      for (let index = start; index < end; index++) this.#runs[this.#used++] = old[index] as PhotoState;
    }
  }
}
