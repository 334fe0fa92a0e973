-- Moves the commands' photos between counters, touching each counter once.
create or replace function count_ratings(commands rating_command[]) returns void
language plpgsql set plan_cache_mode = force_generic_plan as $$
begin
  insert into counters as stored (rating, photos)
  select d.rating, sum(d.photos)
  from (
    select rating, weight::integer from unnest(commands)
    union all select old_rating, -weight::integer from unnest(commands)
  ) d (rating, photos)
  where d.rating is not null group by d.rating having sum(d.photos) <> 0
  on conflict (rating) do update set photos = stored.photos + excluded.photos;
end $$;
