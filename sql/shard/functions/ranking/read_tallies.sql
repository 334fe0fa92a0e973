-- The next `take` photos in a range of slots, for a proxy's photo table. There is a row for each block of 64 slots that
-- has any, and always one. Each has the end of the outbox, and the id to go on after, which is null at the end of the slots.
--
-- A tally is four big-endian doubles, which cost both sides a fraction of what text does: the id, the time added, the points,
-- and the rest in one. That has the hidden flag in its lowest bit, then 18 bits of the rating plus ten stars, and then the votes.
--
-- Ids are strewn over the tables, so in their order each row would be a cache miss. The tallies are therefore read as they
-- are stored, and the proxy joins them to their owners.
create or replace function read_tallies(slots int4range, after bigint, take integer)
returns table ("position" bigint, next bigint, tallies bytea, users bytea, counts bytea, owned bytea)
language plpgsql stable set plan_cache_mode = force_custom_plan set enable_indexscan = off set enable_sort = off
set enable_nestloop = off set max_parallel_workers_per_gather = 0 set work_mem = '64MB' as $$
declare
  bound constant bigint := photo_id(upper(slots), 0) - 1;
  through constant bigint := coalesce(photo_piece(slots, after, take), bound);
begin
  perform assert_owned(multirange(slots));
  "position" := outbox_end();
  next := nullif(through, bound);
  return query
  select "position", next, t.packed, o.users, o.counts, o.owned
  from read_owners(after, through) o join (
    select photo >> 38 as block, string_agg(lseg_send(lseg(point(photo, added_ms), point(score_sum,
      votes * 524288::bigint + (coalesce(rating, 0) + 100000) * 2 + hidden::integer))), '') as packed
    from tallies where photo > after and photo <= through group by 1
  ) t using (block);
  if not found then return next; end if;
end $$;
