import type { SlotRange } from '../core/slot-map.ts';
import { Database } from '../postgres/database.ts';
import { toProblem } from '../postgres/errors.ts';
import { toRange } from '../postgres/slot-ranges.ts';
import type { Shard } from './shard.ts';

export interface Checksum {
  readonly table: string;
  readonly rows: number;
  readonly hash: string;
}

/** A connection that can hold one moment of a shard. */
export interface Snapshot {
  /** Holds the present moment, in place of any earlier one. */
  take(): Promise<void>;
  checksums(slots: SlotRange): Promise<Checksum[]>;
}

/** Enough for a slot with a hundred million votes. */
const timeoutMs = 300_000;

/** Connects ahead of time, so that taking the snapshot costs a fence just one round trip. */
export async function withSnapshot<Result>(
  { name, database: { url } }: Shard,
  work: (snapshot: Snapshot) => Promise<Result>,
): Promise<Result> {
  const database = new Database(name, url, { connections: 1, timeoutMs });
  try {
    const { outcome } = await database.transaction(async (client) => {
      const query = (text: string, values?: unknown[]) =>
        client.query(text, values).catch((error) => Promise.reject(toProblem(error, name)));
      const outcome = work({
        take: async () => void (await query('rollback; begin isolation level repeatable read; select')),
        checksums: async (slots) =>
          (await query('select rankshard.checksum_slots($1) as value', [toRange(slots)])).rows[0].value,
      });
      // What `work` throws need not be this shard's fault, so it is carried past the transaction.
      await Promise.allSettled([outcome]);
      return { outcome };
    });
    return await outcome;
  } finally {
    await database.close();
  }
}
