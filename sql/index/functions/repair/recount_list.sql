-- The size that a table has on record, and its true size. With `repairing`, puts the record right.
create or replace function recount_list(target text, repairing boolean, out stored integer, out counted integer)
language plpgsql as $$
begin
  if repairing then perform take_feed_lock(); end if;
  select size, (select count(*) from list_entries where list = target) into stored, counted
  from lists where name = target;
  if repairing and stored <> counted then update lists set size = counted where name = target; end if;
end $$;
