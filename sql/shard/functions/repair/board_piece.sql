-- The first slots of `slots` that hold about `max_entries` entries between them, on no more than about 100,000
-- boards. It never splits a slot. It reads indexes alone, even for a caller that has turned index scans off.
create or replace function board_piece(slots int4range, max_entries integer) returns int4range
language plpgsql stable set plan_cache_mode = force_generic_plan set enable_indexscan = on set enable_sort = off as $$
declare
  max_boards constant integer := 100000;
  bound constant integer := coalesce((
    select slot + 1 from tag_entries where slot >= lower(slots) and slot < upper(slots)
    order by slot offset max_entries limit 1), upper(slots));
begin
  return int4range(lower(slots), least(bound,
    (select slot + 1 from tag_entries where slot >= lower(slots) and slot < bound
      group by slot, tag order by slot, tag offset max_boards limit 1),
    (select slot + 1 from tag_counters where slot >= lower(slots) and slot < bound
      group by slot, tag order by slot, tag offset max_boards limit 1)));
end $$;
