-- A photo id as users see it: 8edd-1.
create or replace function format_photo_id(id bigint) returns text
language sql immutable as $$
  select lpad(to_hex(slot_of(id)), 4, '0') || '-' || (id & 4294967295)::text
$$;
