import type { Database } from '../../../postgres/database.ts';
import { migrate } from '../../../postgres/migrate.ts';

/**
 * Left alone, a handover takes milliseconds, and replication would cover up for a write that slipped past the
 * fence. So here a target stops replicating as it is granted its slots, and a source lingers before it lets go.
 */
export async function slowHandoversOn(shard: Database): Promise<void> {
  await migrate(shard, 'shard');
  await shard.query(`
    create function public.slow_handover() returns trigger language plpgsql as $$
    declare
      state constant rankshard.mover := (select m from rankshard.mover m);
      subscription constant text := (select subname from pg_subscription where subenabled);
    begin
      if tg_op = 'DELETE' and state.released is not null then
        perform pg_sleep(0.4);
      elsif tg_op = 'INSERT' and subscription is not null then
        execute format('alter subscription %I disable', subscription);
      end if;
      return null;
    end $$;
    create trigger slow_handover before insert or delete on rankshard.owned_slots
    execute function public.slow_handover()`);
}
