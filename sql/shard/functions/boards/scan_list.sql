-- The sort keys that follow `after` in one list, skipping `skip` and taking `take`. The list is that of a tag
-- or, with a null tag, that of this shard's photos in `slots`. 'top-backward' walks the ranking upwards.
-- Each branch is one descent into an index that holds the whole sort key, so depth and ties cost nothing.
create or replace function scan_list(
  slots int4multirange, board text, list text, after bigint[], skip bigint, take integer
) returns bigint[]
language plpgsql stable set plan_cache_mode = force_generic_plan set enable_sort = off as $$
declare
  after_rating constant integer := after[1];
  may_hold_others boolean := true;
begin
  -- Testing each row's slot is most of a long skip's work, and is needless unless a move has left others' rows here.
  if board is null and skip > 0 then
    may_hold_others := exists (
      select from unnest('{[0,65536)}' - slots) r, photo_id(lower(r), 0) as low, photo_id(upper(r), 0) as high
      where exists (select from photos where id > low and id < high offset 0)
        or exists (select from tallies where photo > low and photo < high offset 0));
  end if;

  if board is null and list = 'top' then
    return array(select top_key(-sort_rating, added_ms, photo) from (
      select * from tallies
      where sort_rating < 0 and (sort_rating, added_ms, photo) > (after_rating, after[2], after[3])
        and (not may_hold_others or slot_of(photo) <@ slots)
      order by sort_rating, added_ms, photo offset skip limit take) page);
  elsif board is null and list = 'top-backward' then
    return array(select top_key(-sort_rating, added_ms, photo) from tallies
      where sort_rating < 0 and (sort_rating, added_ms, photo) < (after_rating, after[2], after[3])
        and slot_of(photo) <@ slots
      order by sort_rating desc, added_ms desc, photo desc offset skip limit take);
  elsif board is null then
    return array(select latest_key(added_ms, id) from (
      select * from photos
      where not hidden and (added_ms, id) < (-after[2], -after[3]) and (not may_hold_others or slot_of(id) <@ slots)
      order by added_ms desc, id desc offset skip limit take) page);
  elsif list = 'top' then
    return array(select top_key(-sort_rating, added_ms, photo) from (
      select * from tag_entries
      where tag = board and sort_rating < 0 and (sort_rating, added_ms, photo) > (after_rating, after[2], after[3])
      order by sort_rating, added_ms, photo offset skip limit take) page);
  elsif list = 'top-backward' then
    return array(select top_key(-sort_rating, added_ms, photo) from tag_entries
      where tag = board and sort_rating < 0 and (sort_rating, added_ms, photo) < (after_rating, after[2], after[3])
      order by sort_rating desc, added_ms desc, photo desc offset skip limit take);
  else
    return array(select latest_key(added_ms, photo) from (
      select * from tag_entries
      where tag = board and added_ms > -1e15::bigint and (added_ms, photo) < (-after[2], -after[3])
      order by added_ms desc, photo desc offset skip limit take) page);
  end if;
end $$;
