-- A page of one photo's votes, in voter order. Raises not_found if there is no such photo.
create or replace function list_photo_votes(target bigint, after_voter text, page_size integer)
returns table (photo bigint, voter text, score integer, "atMs" bigint)
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  perform assert_owns_photos(array[target]);
  if not exists (select from photos where id = target) then
    perform fail('not_found', 'There is no such photo.');
  end if;
  return query
  select v.photo, v.voter, v.score, v.at_ms from votes v
  where v.photo = target and v.voter > after_voter order by v.voter limit page_size;
end $$;
