-- { rating, addedMs } of each of these photos on each of these boards, or null where it is not on the board.
create or replace function read_tag_entries(tag_slots integer[], tags text[], photo_ids bigint[]) returns json
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  perform assert_owned((select range_agg(int4range(s, s + 1)) from (select distinct unnest(tag_slots)) given (s)));
  return to_json(array(
    select (
      select json_build_object('rating', -sort_rating, 'addedMs', added_ms)
      from tag_entries where (slot, tag, photo) = (a.slot, a.tag, a.photo))
    from unnest(tag_slots, tags, photo_ids) with ordinality a (slot, tag, photo, n) order by a.n));
end $$;
