-- Checksums of the entries that the next `take` photos in `slots` should have on the boards, by the photos' slots.
-- Returns { checksums: [slot, members, entries][], next }, where a null `next` ends the slots.
-- tally_faults says why index scans are off, and why the join names the slot. Spelled `is false`, the test of
-- `hidden` cannot draw the planner to photos_by_time.
create or replace function checksum_tagged_photos(slots int4range, after bigint, take integer) returns json
language plpgsql stable set plan_cache_mode = force_custom_plan set enable_indexscan = off set enable_sort = off
set enable_nestloop = off set max_parallel_workers_per_gather = 0 set work_mem = '32MB' as $$
declare
  bound constant bigint := photo_id(upper(slots), 0) - 1;
  through constant bigint := coalesce(photo_piece(slots, after, take), bound);
begin
  perform assert_owned(multirange(slots));
  return json_build_object('next', nullif(through, bound), 'checksums', array(
    select array[slot_of(id), sum(member_hash(tag, id)), sum(entry_hash(tag, id, rating, added_ms))]
    from (
      select p.id, p.added_ms, t.rating, unnest(p.tags) as tag
      from photos p left join tallies t
        on (slot_of(t.photo), t.photo) = (slot_of(p.id), p.id) and t.photo > after and t.photo <= through
      where p.id > after and p.id <= through and p.hidden is false and p.tags <> '{}') due
    group by slot_of(id)));
end $$;
