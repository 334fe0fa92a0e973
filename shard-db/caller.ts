import { randomUUID } from 'node:crypto';
import { isProblem } from '../core/problem.ts';
import type { Shard } from './shard.ts';

/**
 * The identity under which a process writes. A call that ends with no answer may still be on its way, so the
 * call number for that shard then rises, and a shard that has seen the new number refuses the old one.
 */
export class Caller {
  readonly #id = randomUUID();
  readonly #callNumbers = new Map<number, number>();

  /** Calls a SQL function that starts with `begin_write`. */
  async write<Value>({ id, database }: Shard, name: string, ...args: unknown[]): Promise<Value> {
    const callNumber = this.#callNumbers.get(id) ?? 0;
    try {
      return await database.value<Value>(name, this.#id, callNumber, ...args);
    } catch (error) {
      if (isProblem(error, 'unavailable')) {
        this.#callNumbers.set(id, Math.max(this.#callNumbers.get(id) ?? 0, callNumber + 1));
      }
      throw error;
    }
  }
}
