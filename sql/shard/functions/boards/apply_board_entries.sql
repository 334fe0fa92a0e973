-- Brings the tag boards in `followed` from feed batch `after` to `through`, given the last state in that span
-- of each distinct tag and photo. A null time takes the photo off the board. Returns owned_ranges().
--
-- Only ranges whose checkpoint lies in the span take part, and counters change by the difference from the
-- stored entry, so a replay or a second follower changes nothing. Locking the ranges' rows keeps out a
-- fence, and leaves the write lock to the votes.
create or replace function apply_board_entries(
  followed int4multirange, after bigint, through bigint, through_token bigint,
  tag_slots integer[], tags text[], photo_ids bigint[], ratings integer[], times_ms bigint[]
) returns json
language plpgsql set plan_cache_mode = force_generic_plan set lock_timeout = '3s' as $$
declare
  advancing int4multirange;
  counter_deltas tag_counters[];
begin
  perform assert_read_committed();
  perform from owned_slots where not fenced order by slots for update;

  with advanced as (
    update owned_slots set board_batch = through, board_token = through_token
    where slots <@ followed and not fenced and board_batch >= after and board_batch < through
    returning slots
  )
  select range_agg(slots) into advancing from advanced;

  with compared as materialized (
    select a.*, e.ctid as old_row, -e.sort_rating as old_rating
    from unnest(tag_slots, tags, photo_ids, ratings, times_ms) a (slot, tag, photo, rating, added_ms)
    left join lateral (select ctid, * from tag_entries where (slot, tag, photo) = (a.slot, a.tag, a.photo) offset 0) e
      on true
    where a.slot <@ advancing and (a.rating, a.added_ms) is distinct from (-e.sort_rating, e.added_ms)
  ),
  added as (
    insert into tag_entries (slot, tag, photo, sort_rating, added_ms)
    select slot, tag, photo, -rating, added_ms from compared where old_row is null
  ),
  updated as (
    update tag_entries e set sort_rating = -c.rating, added_ms = c.added_ms
    from compared c where c.added_ms is not null and e.ctid = c.old_row
  ),
  removed as (
    delete from tag_entries e using compared c where c.added_ms is null and e.ctid = c.old_row
  )
  select array(
    select (c.slot, d.rating, sum(d.photos), c.tag)::tag_counters
    from compared c, lateral (values (c.rating, 1), (c.old_rating, -1)) d (rating, photos)
    where d.rating is not null group by c.slot, c.tag, d.rating having sum(d.photos) <> 0)
  into counter_deltas;

  merge into tag_counters c
  using unnest(counter_deltas) d on (c.slot, c.tag, c.rating) = (d.slot, d.tag, d.rating)
  when matched and c.photos + d.photos = 0 then delete
  when matched then update set photos = c.photos + d.photos
  when not matched then insert values (d.slot, d.rating, d.photos, d.tag);

  return owned_ranges();
end $$;
