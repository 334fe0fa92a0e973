import type { Database } from '../../../postgres/database.ts';
import { migrate } from '../../../postgres/migrate.ts';

/**
 * Left alone, a handover takes milliseconds, and replication would cover up for a write that slipped past the
 * fence. So here a target stops replicating as it is granted its slots, and the map is slow to change.
 */
export async function slowHandovers(index: Database, shards: readonly Database[]): Promise<void> {
  await onInsert(index, 'slot_map', 'perform pg_sleep(0.5);');
  for (const shard of shards) {
    await migrate(shard, 'shard');
    await onInsert(
      shard,
      'owned_slots',
      `execute (select coalesce(string_agg(format('alter subscription %I disable', subname), ';'), '')
        from pg_subscription where subenabled);`,
    );
  }
}

function onInsert(database: Database, table: string, statement: string) {
  return database.query(`
    create function public.meddle() returns trigger language plpgsql as $$ begin ${statement} return null; end $$;
    create trigger meddle before insert on rankshard.${table} execute function public.meddle()`);
}
