import { randomUUID } from 'node:crypto';
import { isProblem } from '../core/problem.ts';
import type { Shard } from './shard.ts';

/**
 * The identity under which a process writes. A call that ends with no answer may still be on its way, so the
 * call number then rises, and a shard that has seen the new number refuses the old one.
 */
export class Caller {
  readonly #id = randomUUID();
  #callNumber = 0;

  /** Calls a SQL function that starts with `begin_write`. */
  async write<Value>({ database }: Shard, name: string, ...args: unknown[]): Promise<Value> {
    const callNumber = this.#callNumber;
    try {
      return await database.value<Value>(name, this.#id, callNumber, ...args);
    } catch (error) {
      if (isProblem(error, 'unavailable')) this.#callNumber = Math.max(this.#callNumber, callNumber + 1);
      throw error;
    }
  }
}
