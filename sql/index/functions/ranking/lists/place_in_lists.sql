-- Keeps the top and latest tables exact: a photo is in one just when its newest sort key is within its reach.
create or replace function place_in_lists(commands rating_command[]) returns void
language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  target lists;
  photo_ids bigint[];
  previous_ratings integer[];
  -- As text, since an array cannot hold arrays and nulls.
  keys text[];
  removed integer;
  added integer;
begin
  for target in select * from lists loop
    -- A vote moves nothing in the latest table.
    select array_agg(photo), array_agg(previous_rating), array_agg(case when key <= target.filling_to then key::text end)
    into photo_ids, previous_ratings, keys
    from (
      select distinct on (c.photo) c.photo, c.previous_rating,
        case
          when target.name = 'top' and c.rating is not null then top_key(c.rating, c.added_ms, c.photo)
          when target.name = 'latest' and c.added_ms is not null then latest_key(c.added_ms, c.photo)
        end as key
      from unnest(commands) with ordinality c
      where c.kind <> 'rated' or target.name = 'top'
      order by c.photo, c.ordinality desc
    ) newest;
    continue when photo_ids is null;

    delete from list_entries where photo = any (photo_ids) and list = target.name;
    get diagnostics removed = row_count;
    insert into list_entries (photo, previous_rating, key, list)
    select photo, previous_rating, key::bigint[], target.name
    from unnest(photo_ids, previous_ratings, keys) e (photo, previous_rating, key) where key is not null;
    get diagnostics added = row_count;

    target.size := target.size - removed + added;
    update lists set size = target.size where name = target.name and size <> target.size;
    if target.size > target.capacity then
      perform trim_list(target.name, target.size - target.capacity, target.filling_to);
    end if;
  end loop;
end $$;
