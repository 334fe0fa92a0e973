-- Whether each of these entries is on its board, with just this rating and time.
create or replace function boards_hold(
  tag_slots integer[], tags text[], photo_ids bigint[], ratings integer[], times_ms bigint[]
) returns json
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  perform assert_owned((select range_agg(int4range(s, s + 1)) from (select distinct unnest(tag_slots)) given (s)));
  return to_json(array(
    select exists (
      select from tag_entries e
      where (e.slot, e.tag, e.photo) = (a.slot, a.tag, a.photo)
        and (-e.sort_rating, e.added_ms) is not distinct from (a.rating, a.added_ms) offset 0)
    from unnest(tag_slots, tags, photo_ids, ratings, times_ms)
      with ordinality a (slot, tag, photo, rating, added_ms, n)
    order by a.n));
end $$;
