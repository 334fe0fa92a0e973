-- Sums the hashes of the entries that the next `take` photos in `slots` should have on the boards.
-- Returns { checksums: [bucket, members, entries][], next }, where a null `next` ends the slots.
-- A bucket is the photos of 2^`bucket_bits` slots. The sums are text, as they pass 2⁵³.
create or replace function checksum_tagged_photos(slots int4range, after bigint, take integer, bucket_bits integer)
returns json
language plpgsql stable set plan_cache_mode = force_custom_plan set enable_seqscan = off
set max_parallel_workers_per_gather = 0 as $$
declare
  bound constant bigint := photo_id(upper(slots), 0) - 1;
  through constant bigint := coalesce(
    (select id from photos where id > after and id <= bound order by id offset take - 1 limit 1), bound);
begin
  perform assert_owned(multirange(slots));
  return json_build_object('next', nullif(through, bound), 'checksums', array(
    select json_build_array(bucket, sum(member_hash(tag, id))::text, sum(entry_hash(tag, id, rating, added_ms))::text)
    from (
      select slot_of(p.id) >> bucket_bits as bucket, p.id, p.added_ms, t.rating, unnest(p.tags) as tag
      from photos p left join tallies t on t.photo = p.id and t.photo > after and t.photo <= through
      where p.id > after and p.id <= through and not p.hidden and p.tags <> '{}') due
    group by bucket));
end $$;
