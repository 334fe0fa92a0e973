-- { floor, keys }: up to `take` sort keys after `after`, from the part of a table that is exact.
create or replace function read_list(target text, after bigint[], take integer) returns json
language plpgsql stable set plan_cache_mode = force_generic_plan set enable_sort = off as $$
begin
  return (
    select json_build_object('floor', l.floor, 'keys', array(
      select key from list_entries where list = target and photo <> 0 and key > after and key <= l.floor
      order by key limit take))
    from lists l where l.name = target);
end $$;
