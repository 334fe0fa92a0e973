-- { photos: [id, rating, addedMs, tags][], next }: those of the next `take` photos in `slots` that belong on a board.
-- A null `next` ends the slots.
create or replace function scan_tagged_photos(slots int4range, after bigint, take integer) returns json
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  perform assert_owned(multirange(slots));
  return (
    select json_build_object('next', case when count(*) = take then max(id) end, 'photos', coalesce(
      json_agg(json_build_array(id, (select rating from tallies where photo = id), added_ms, tags))
        filter (where tags <> '{}' and not hidden), '[]'))
    from (select * from photos where id > after and id < photo_id(upper(slots), 0) order by id limit take) piece);
end $$;
