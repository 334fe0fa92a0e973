-- Goes through the next `take` entries of the boards in `slots`, after an entry in the first of those slots.
-- Returns { boards: { slot, tag, photos }[], last }, with only the photos in `photo_slots`, or all if that is null.
-- `last` is the entry to go on after, or null at the end of the slots.
create or replace function scan_tag_entries(
  slots int4range, after_tag text, after_photo bigint, take integer, photo_slots int4multirange
) returns json
language plpgsql stable set plan_cache_mode = force_generic_plan set enable_sort = off as $$
begin
  perform assert_owned(multirange(slots));
  return (
    with piece as (
      select slot, tag, photo from tag_entries
      where (slot, tag, photo) > (lower(slots), after_tag, after_photo) and slot < upper(slots)
      order by slot, tag, photo limit take
    )
    select json_build_object('last', (select to_json(piece) from piece offset take - 1), 'boards', array(
      select json_build_object('slot', slot, 'tag', tag, 'photos', array_agg(photo))
      from piece where photo_slots is null or slot_of(photo) <@ photo_slots group by slot, tag)));
end $$;
