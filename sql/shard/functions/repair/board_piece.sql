-- The first slots of `slots` that hold about `max_entries` entries between them, on no more than about 100,000
-- boards. It never splits a slot.
create or replace function board_piece(slots int4range, max_entries integer) returns int4range
language plpgsql stable set plan_cache_mode = force_generic_plan set enable_indexscan = on set enable_sort = off as $$
declare
  bound constant integer := coalesce((
    select slot + 1 from tag_entries where slot >= lower(slots) and slot < upper(slots)
    order by slot offset max_entries limit 1), upper(slots));
begin
  return int4range(lower(slots), coalesce((
    select slot + 1 from tag_entries where slot >= lower(slots) and slot < bound
    group by slot, tag order by slot, tag offset 100000 limit 1), bound));
end $$;
