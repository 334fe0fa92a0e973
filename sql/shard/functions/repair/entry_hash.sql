-- A hash of all that a board's entry holds.
create or replace function entry_hash(tag text, photo bigint, rating integer, added_ms bigint) returns integer
language sql immutable as $$
  select (hashint4extended(coalesce(rating, 0), hashtextextended(tag, photo) # added_ms) >> 32)::integer
$$;
