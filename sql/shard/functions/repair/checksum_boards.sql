-- Checksums of the entries on the next boards in `slots`, to match those of checksum_tagged_photos. It also weighs
-- each board's ratings against its counters, in one snapshot.
-- Returns { checksums, boards: [slot, tag, whether its counters agree][], next }; `next` is a slot.
create or replace function checksum_boards(slots int4range, max_entries integer) returns json
language plpgsql stable set plan_cache_mode = force_custom_plan set enable_indexscan = off set enable_sort = off
set max_parallel_workers_per_gather = 0 set work_mem = '32MB' as $$
declare
  piece constant int4range := board_piece(slots, max_entries);
begin
  perform assert_owned(multirange(piece));
  return json_build_object('next', upper(piece),
    'checksums', array(
      select array[slot_of(photo),
        bit_xor(member_hash(tag, photo)) >> 32, bit_xor(entry_hash(tag, photo, -sort_rating, added_ms)) >> 32]
      from tag_entries where slot >= lower(piece) and slot < upper(piece) group by slot_of(photo)),
    'boards', array(
      select json_build_array(slot, tag, coalesce(sum(hashint4(rating) * photos::bigint), 0) = 0)
      from (
        select slot, tag, -sort_rating, 1 from tag_entries
        union all select slot, tag, rating, -photos from tag_counters
      ) terms (slot, tag, rating, photos)
      where slot >= lower(piece) and slot < upper(piece) group by slot, tag));
end $$;
