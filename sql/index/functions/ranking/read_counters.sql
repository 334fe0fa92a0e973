-- { progress, ratings, counts }: the counter table, and the point in the feed at which it is exact.
create or replace function read_counters() returns json
language plpgsql stable as $$
begin
  return (
    select json_build_object('progress', read_progress(),
      'ratings', coalesce(array_agg(rating), '{}'), 'counts', coalesce(array_agg(photos), '{}'))
    from counters where photos <> 0);
end $$;
