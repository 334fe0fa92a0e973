-- Appends `size` change records as one row, unless there are none. Returns the head.
-- The caller holds the write lock.
create or replace function append_outbox(changes json, size integer) returns bigint
language plpgsql as $$
declare
  head constant bigint := outbox_head();
begin
  if size = 0 then return head; end if;
  insert into outbox (position, token, size, changes) values (head + 1, random_token(), size, changes);
  return head + 1;
end $$;
