-- Checksums of the entries on the next boards in `slots`, to match those of checksum_tagged_photos. It also weighs
-- each board's ratings against its counters, in one snapshot. tally_faults says why index scans are off.
-- Returns { checksums, boards: [slot, tag, whether its counters agree][], next }; `next` is a slot.
create or replace function checksum_boards(slots int4range, max_entries integer) returns json
language plpgsql stable set plan_cache_mode = force_custom_plan set enable_indexscan = off set enable_sort = off
set max_parallel_workers_per_gather = 0 set work_mem = '32MB' as $$
declare
  piece constant int4range := board_piece(slots, max_entries);
  -- Under any fixed seed, some two ratings might always weigh the same.
  seed constant bigint := random_token();
begin
  perform assert_owned(multirange(piece));
  return json_build_object('next', upper(piece),
    'checksums', array(
      select array[slot_of(photo), sum(member_hash(tag, photo)), sum(entry_hash(tag, photo, -sort_rating, added_ms))]
      from tag_entries where slot >= lower(piece) and slot < upper(piece) group by slot_of(photo)),
    'boards', array(
      select json_build_array(slot, tag, coalesce(sum((hashint4extended(rating, seed) >> 32) * photos), 0) = 0)
      from (
        select slot, tag, -sort_rating, 1 from tag_entries
        union all select slot, tag, rating, -photos from tag_counters
      ) terms (slot, tag, rating, photos)
      where slot >= lower(piece) and slot < upper(piece) group by slot, tag));
end $$;
