-- A hash of the fact that a photo is on a board. The id is the seed, as hashing a bigint folds it to 32 bits.
create or replace function member_hash(tag text, photo bigint) returns integer
language sql immutable as $$
  select (hashtextextended(tag, photo) >> 32)::integer
$$;
