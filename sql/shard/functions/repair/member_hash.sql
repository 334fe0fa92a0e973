-- A hash of the fact that a photo is on a board. The id is the seed, as hashing a bigint folds it to 32 bits.
create or replace function member_hash(tag text, photo bigint) returns bigint
language sql immutable as $$
  select hashtextextended(tag, photo)
$$;
