-- { floor, entries }: the next `take` [photo, key] of a table, those beyond its floor included.
create or replace function scan_list_entries(target text, after bigint[], take integer) returns json
language plpgsql stable as $$
begin
  return json_build_object('floor', (select floor from lists where name = target), 'entries', array(
    select json_build_array(photo, key) from list_entries
    where list = target and photo > 0 and key > after order by key limit take));
end $$;
