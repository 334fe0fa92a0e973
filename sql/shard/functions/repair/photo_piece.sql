-- The id that ends a piece of `take` photos in `slots` after the id `after`, or null if they hold fewer.
-- It reads the index alone, even for a caller that has turned index scans off.
create or replace function photo_piece(slots int4range, after bigint, take integer) returns bigint
language plpgsql stable set plan_cache_mode = force_generic_plan set enable_indexscan = on as $$
begin
  return (select id from photos where id > after and id < photo_id(upper(slots), 0) order by id offset take - 1 limit 1);
end $$;
