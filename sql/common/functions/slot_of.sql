-- The slot in a photo id.
create or replace function slot_of(photo bigint) returns integer
language sql immutable as $$
  select (photo >> 32)::integer
$$;
