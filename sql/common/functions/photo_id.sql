-- The id of a slot's nth photo. With serial 0, the bound just below all of that slot's ids.
create or replace function photo_id(slot integer, serial integer) returns bigint
language sql immutable as $$
  select (slot::bigint << 32) + serial
$$;
