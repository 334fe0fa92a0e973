-- The next `take` entries of the boards in `slots`, after an entry in the first of those slots.
create or replace function scan_tag_entries(slots int4range, after_tag text, after_photo bigint, take integer)
returns table (slot integer, tag text, photo bigint, rating integer, "addedMs" bigint)
language plpgsql stable set plan_cache_mode = force_generic_plan set enable_sort = off as $$
begin
  perform assert_owned(multirange(slots));
  return query
  select e.slot, e.tag, e.photo, -e.sort_rating, e.added_ms from tag_entries e
  where (e.slot, e.tag, e.photo) > (lower(slots), after_tag, after_photo) and e.slot < upper(slots)
  order by e.slot, e.tag, e.photo limit take;
end $$;
