import type { PhotoTable } from './photo-table.ts';
import type { Row } from './row-index.ts';
import { noUser, type User } from './users.ts';

/** Those of some users who have photos. */
export class UserSet {
  readonly members: readonly User[];
  readonly photos: number;
  /** A bit for the low 12 bits of each member's number, which spares most others a look into the set. */
  readonly #sieve: number[] = new Array(256).fill(0);
  readonly #set: Set<User>;
  readonly #table: PhotoTable;

  constructor(table: PhotoTable, names: ReadonlySet<string>) {
    this.#table = table;
    this.members = [...names].map((name) => table.users.find(name)).filter((user) => user !== noUser);
    this.photos = table.users.photosOf(this.members);
    this.#set = new Set(this.members);
    for (const user of this.members) (this.#sieve[user & 255] as number) |= 1 << ((user >>> 8) & 15);
  }

  /** Moves those of the first `count` rows that are its members', or else those that are not, to the front. Returns how many. */
  narrow(rows: Uint32Array, count: number, keepsMembers: boolean): number {
    let kept = 0;
    for (let at = 0; at < count; at++) {
      const user = this.#table.user(rows[at] as Row);
      const mayBeMember = (((this.#sieve[user & 255] as number) >>> ((user >>> 8) & 15)) & 1) === 1;
      if ((mayBeMember && this.#set.has(user)) === keepsMembers) rows[kept++] = rows[at] as Row;
    }
    return kept;
  }
}
