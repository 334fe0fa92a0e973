-- Adds to the counters of some distinct ratings.
create or replace function count_ratings(ratings integer[], counts bigint[]) returns void
language plpgsql set plan_cache_mode = force_generic_plan as $$
begin
  perform assert_on_scale(min(rating) / 10000.0, max(rating) / 10000.0)
  from (select unnest(ratings), unnest(counts)) d (rating, photos) where photos > 0;
  merge into counters c
  using (select * from (select unnest(ratings), unnest(counts)) d (rating, photos) where photos <> 0 order by rating) d
  on c.rating = d.rating
  when matched then update set photos = c.photos + d.photos
  when not matched then insert values (d.rating, d.photos);
end $$;
