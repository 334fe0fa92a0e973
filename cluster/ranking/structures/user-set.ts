import type { PhotoTable } from './photo-table.ts';
import type { Row } from './row-index.ts';
import { noUser, type User } from './users.ts';

/** Some users who have photos. */
export class UserSet {
  readonly members: readonly User[];
  readonly photos: number;
  /** A bit for the low 12 bits of each member's number, which spares most others the search. */
  readonly #sieve: number[] = new Array(256).fill(0);
  readonly #table: PhotoTable;
  #set: Set<User> | undefined;

  /** None may come twice. */
  constructor(table: PhotoTable, members: readonly User[]) {
    this.#table = table;
    this.members = members;
    this.photos = members.reduce((sum, user) => sum + table.users.photos(user), 0);
    for (const user of members) (this.#sieve[user & 255] as number) |= 1 << ((user >>> 8) & 15);
  }

  static named(table: PhotoTable, names: ReadonlySet<string>): UserSet {
    const users = [...names].map((name) => table.users.find(name));
    return new UserSet(
      table,
      users.filter((user) => user !== noUser),
    );
  }

  /** Those of them who may have a photo that was added after this time. */
  activeAfter(ms: number): UserSet {
    const { users } = this.#table;
    return new UserSet(
      this.#table,
      this.members.filter((user) => users.newestMs(user) > ms),
    );
  }

  /** Moves those of the first `count` rows that are its members', or else those that are not, to the front. Returns how many. */
  narrow(rows: Uint32Array, count: number, keepsMembers: boolean): number {
    let kept = 0;
    for (let at = 0; at < count; at++) {
      const user = this.#table.user(rows[at] as Row);
      const mayBeMember = (((this.#sieve[user & 255] as number) >>> ((user >>> 8) & 15)) & 1) === 1;
      if (mayBeMember) this.#set ??= new Set(this.members);
      if ((mayBeMember && this.#set?.has(user)) === keepsMembers) rows[kept++] = rows[at] as Row;
    }
    return kept;
  }
}
