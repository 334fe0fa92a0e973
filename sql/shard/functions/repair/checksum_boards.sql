-- Sums the hashes of the entries on the next boards in `slots`, as checksum_tagged_photos does from the photos.
-- Returns { checksums, boards: [slot, tag][], next }; `next` is a slot.
create or replace function checksum_boards(slots int4range, max_entries integer, bucket_bits integer) returns json
language plpgsql stable set plan_cache_mode = force_custom_plan set enable_seqscan = off set enable_sort = off
set max_parallel_workers_per_gather = 0 set work_mem = '32MB' as $$
declare
  piece constant int4range := board_piece(slots, max_entries);
begin
  perform assert_owned(multirange(piece));
  return json_build_object('next', upper(piece),
    'checksums', array(
      select json_build_array(slot_of(photo) >> bucket_bits,
        sum(member_hash(tag, photo))::text, sum(entry_hash(tag, photo, -sort_rating, added_ms))::text)
      from tag_entries where slot >= lower(piece) and slot < upper(piece) group by slot_of(photo) >> bucket_bits),
    'boards', array(
      select json_build_array(slot, tag)
      from tag_entries where slot >= lower(piece) and slot < upper(piece) group by slot, tag));
end $$;
