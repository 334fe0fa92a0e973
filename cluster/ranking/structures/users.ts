import { randomInt } from 'node:crypto';
import { limits } from '../../../core/limits.ts';
import { grown } from './grown.ts';

/** A user's number in one proxy. It is never given to another. */
export type User = number;

export const noUser: User = 0;

/** The name that is being looked up, in UTF-8. */
const sought = Buffer.alloc(4 * limits.nameLength);
const msPerMinute = 60_000;
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/**
 * Gives each user who has photos a number. The names lie end to end in one array, with a hash table over them, since a
 * string and an entry in a Map would take several times the memory.
 */
export class Users {
  /** Keeps callers from choosing names that collide. */
  readonly #seed = randomInt(2 ** 31);
  #text = new Uint8Array();
  /** Where each user's name ends, and the next one's starts. */
  #ends = new Uint32Array(1);
  #photos = new Uint32Array(1);
  #slots = new Uint16Array(1);
  #newestMinutes = new Uint32Array(1);
  /** Open addressing, with linear probing. */
  #cells = new Uint32Array(16);
  #count = 1;
  /** Those who have lost their last photo, and when. */
  readonly #emptiedAtMs = new Map<User, number>();

  /** Every user's number is below this. */
  get count(): number {
    return this.#count;
  }

  get bytes(): number {
    const arrays = [this.#text, this.#ends, this.#photos, this.#slots, this.#newestMinutes, this.#cells];
    return arrays.reduce((sum, { byteLength }) => sum + byteLength, 0);
  }

  /** A user's number, or `noUser`. */
  find(name: string): User {
    return this.#cells[this.#cellOf(sought, 0, sought.write(name))] as User;
  }

  /** The name of a user who is not forgotten. */
  name(user: User): string {
    return decoder.decode(this.#text.subarray(this.#ends[user - 1], this.#ends[user]));
  }

  slot(user: User): number {
    return this.#slots[user] as number;
  }

  /** How many photos and entries a user has. */
  photos(user: User): number {
    return this.#photos[user] as number;
  }

  photosOf(users: readonly User[]): number {
    return users.reduce((sum, user) => sum + this.photos(user), 0);
  }

  /** No photo that a user has, or ever had, was added later. */
  newestMs(user: User): number {
    return msPerMinute * (this.#newestMinutes[user] as number);
  }

  notePhotoAt(user: User, addedMs: number): void {
    if (addedMs > this.newestMs(user)) this.#newestMinutes[user] = Math.ceil(addedMs / msPerMinute);
  }

  /** Whether one user's name sorts before another's, by their bytes. */
  isBefore(user: User, other: User): boolean {
    const ends = this.#ends;
    return this.#compare(user, this.#text, ends[other - 1] as number, ends[other] as number) < 0;
  }

  /** Below 0 if a user's name sorts before this one, and 0 if it is the same. */
  compareTo(user: User, name: Uint8Array): number {
    return this.#compare(user, name, 0, name.length);
  }

  /** Counts one more photo of a user, and returns their number. */
  addPhoto(name: string, slot: number, user: User = this.find(name) || this.#add(name, slot)): User {
    (this.#photos[user] as number)++;
    return user;
  }

  removePhoto(user: User): void {
    if (--(this.#photos[user] as number) === 0) this.#emptiedAtMs.set(user, performance.now());
  }

  /** Overwrites the names of those who have had no photo since this time. No name has a NUL, so none finds them again. */
  forgetEmptiedBefore(ms: number): void {
    for (const [user, atMs] of this.#emptiedAtMs) {
      if (atMs >= ms) continue;
      this.#emptiedAtMs.delete(user);
      if (this.photos(user) === 0) this.#text.fill(0, this.#ends[user - 1], this.#ends[user]);
    }
  }

  #add(name: string, slot: number): User {
    const user = this.#count++;
    const start = this.#ends[user - 1] as number;
    const length = sought.write(name);
    this.#text = grown(this.#text, start + length);
    this.#ends = grown(this.#ends, this.#count);
    this.#photos = grown(this.#photos, this.#count);
    this.#slots = grown(this.#slots, this.#count);
    this.#newestMinutes = grown(this.#newestMinutes, this.#count);
    for (let at = 0; at < length; at++) this.#text[start + at] = sought[at] as number;
    this.#ends[user] = start + length;
    this.#slots[user] = slot;
    if (this.#count > 0.75 * this.#cells.length) {
      this.#cells = new Uint32Array(2 * this.#cells.length);
      for (let other = 1; other < user; other++) this.#index(other);
    }
    this.#index(user);
    return user;
  }

  #index(user: User): void {
    this.#cells[this.#cellOf(this.#text, this.#ends[user - 1] as number, this.#ends[user] as number)] = user;
  }

  /** The cell that holds the user with this name, or else the free one where they belong. */
  #cellOf(text: Uint8Array, start: number, end: number): number {
    let hash = this.#seed;
    for (let at = start; at < end; at++) {
      hash = Math.imul(hash ^ (text[at] as number), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    const mask = this.#cells.length - 1;
    for (let cell = hash & mask; ; cell = (cell + 1) & mask) {
      const user = this.#cells[cell] as User;
      if (user === noUser || this.#compare(user, text, start, end) === 0) return cell;
    }
  }

  #compare(user: User, text: Uint8Array, start: number, end: number): number {
    const ownEnd = this.#ends[user] as number;
    let [own, at] = [this.#ends[user - 1] as number, start];
    for (; own < ownEnd && at < end; own++, at++) {
      const difference = (this.#text[own] as number) - (text[at] as number);
      if (difference !== 0) return difference;
    }
    return ownEnd - own - (end - at);
  }
}
