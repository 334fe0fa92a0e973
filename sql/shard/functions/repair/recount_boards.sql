-- Compares the counters of the next boards in `slots` with their entries, and with `repairing` corrects them.
-- A piece is whole slots, with about `max_entries`. Returns { count, examples, next }; `next` is a slot.
create or replace function recount_boards(slots int4range, max_entries integer, repairing boolean) returns json
language plpgsql set plan_cache_mode = force_custom_plan set enable_seqscan = off as $$
declare
  piece constant int4range := board_piece(slots, max_entries);
  deltas tag_counters[];
begin
  if repairing then perform take_repair_lock(); end if;
  select array(
    select (slot, rating, sum(photos), tag)::tag_counters
    from (
      select slot, tag, -sort_rating, 1 from tag_entries where slot >= lower(piece) and slot < upper(piece)
      union all select slot, tag, rating, -photos from tag_counters where slot >= lower(piece) and slot < upper(piece)
    ) terms (slot, tag, rating, photos)
    where rating is not null group by slot, tag, rating having sum(photos) <> 0)
  into deltas from assert_owned(multirange(piece));

  if repairing and deltas <> '{}' then
    perform lock_boards(piece);
    merge into tag_counters c
    using unnest(deltas) d on (c.slot, c.tag, c.rating) = (d.slot, d.tag, d.rating)
    when matched and c.photos + d.photos = 0 then delete
    when matched then update set photos = c.photos + d.photos
    when not matched then insert values (d.slot, d.rating, d.photos, d.tag);
  end if;
  return json_build_object('count', cardinality(deltas), 'examples', deltas[:20], 'next', upper(piece));
end $$;
