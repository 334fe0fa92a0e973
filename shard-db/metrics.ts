import type { Shard } from './shard.ts';

export function retainedWalBytes({ database }: Shard): Promise<number> {
  return database.value('retained_wal_bytes');
}
