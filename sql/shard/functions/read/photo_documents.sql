-- For each id in order, all that is stored about the photo, packed as core/photo.ts unpacks it, or null.
create or replace function photo_documents(ids bigint[]) returns json
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  return (
    select json_agg((
      select json_build_array(p.id, p.user_name, p.key, p.title, p.url, p.meta, p.tags, p.hidden, p.added_ms,
        t.rating, t.previous_rating, rating_from(t.score_sum, t.votes, 0, 0), t.votes,
        array[t.stars_1, t.stars_2, t.stars_3, t.stars_4, t.stars_5], t.base_rating, t.base_votes)
      from photos p, tallies t where p.id = a.id and t.photo = a.id))
    from unnest(ids) a (id));
end $$;
