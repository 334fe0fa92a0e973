-- Remembers that these photo ids have been given out. The caller holds the feed lock.
create or replace function note_serials(ids bigint[]) returns void
language plpgsql set plan_cache_mode = force_generic_plan as $$
begin
  if ids = '{}' then return; end if;
  insert into serials as s
  select slot_of(id), max(id - photo_id(slot_of(id), 0)) from unnest(ids) id group by 1
  on conflict (slot) do update set last_serial = excluded.last_serial where s.last_serial < excluded.last_serial;
end $$;
