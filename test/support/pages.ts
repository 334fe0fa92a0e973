import { expect } from 'vitest';
import type { Database } from '../../postgres/database.ts';

/** Calls a SQL function, and counts the pages that it touched: a measure of work that is the same on any machine. */
export async function pagesTouched(database: Database, call: string, ...values: unknown[]): Promise<number> {
  const [row] = await database.query(
    `explain (analyze, buffers, format json) select rankshard.${call}`,
    values,
  );
  const { Plan } = row['QUERY PLAN'][0];
  return Plan['Shared Hit Blocks'] + Plan['Shared Read Blocks'];
}

/** Indexes that were one page deep are now three. Reading a whole table would cost hundreds of pages more. */
export function expectNoMoreWork(pages: Record<string, number>, whenSmall: Record<string, number>): void {
  for (const [call, count] of Object.entries(pages))
    expect(count, call).toBeLessThan(whenSmall[call] * 2.5 + 20);
}
