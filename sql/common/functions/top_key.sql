-- A photo's sort key in a ranking: highest rating first, then oldest, then by id. See core/sort-key.ts.
create or replace function top_key(rating integer, added_ms bigint, photo bigint) returns bigint[]
language sql immutable as $$
  select array[-rating, added_ms, photo]
$$;
