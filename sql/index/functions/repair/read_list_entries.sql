-- What a table holds of each of these photos, with its bounds: [{ key, previousRating, floor, reach }].
create or replace function read_list_entries(target text, photo_ids bigint[]) returns json
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  return to_json(array(
    select json_build_object('key', e.key, 'previousRating', e.previous_rating, 'floor', l.floor, 'reach', l.filling_to)
    from lists l, unnest(photo_ids) with ordinality a (photo, n)
    left join lateral (select * from list_entries where photo = a.photo and list = target offset 0) e on true
    where l.name = target order by a.n));
end $$;
