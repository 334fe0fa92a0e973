-- A photo's sort key in a list that runs newest first. See core/sort-key.ts.
create or replace function latest_key(added_ms bigint, photo bigint) returns bigint[]
language sql immutable as $$
  select array[0, -added_ms, -photo]
$$;
