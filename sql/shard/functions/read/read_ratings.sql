-- A page of the ratings in a range of slots, in id order after a given id, for a proxy's view.
-- Returns { position, photos, ratings }, where a rating is null for no votes and 0 for a hidden photo.
create or replace function read_ratings(slots int4range, after bigint, page_size integer) returns json
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  perform assert_owned(multirange(slots));
  return (
    select json_build_object('position', outbox_head(), 'photos', coalesce(array_agg(photo), '{}'),
      'ratings', coalesce(array_agg(case when hidden then 0 else rating end), '{}'))
    from (
      select photo, hidden, rating from tallies
      where photo > greatest(after, photo_id(lower(slots), 0)) and photo < photo_id(upper(slots), 0)
      order by photo limit page_size
    ) page);
end $$;
