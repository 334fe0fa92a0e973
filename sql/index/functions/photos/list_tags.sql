-- A page of the tags that start with `prefix` and have photos or a contest, or only a contest: by name, or largest first.
-- It starts after the tag `after_tag`, which had `after_photos` photos.
create or replace function list_tags(
  prefix text, only_contests boolean, by_size boolean, after_photos bigint, after_tag text, page_size integer
) returns table (tag text, photos bigint, contest json)
language plpgsql stable set plan_cache_mode = force_custom_plan set enable_seqscan = off as $$
declare
  -- A sigma is written ς at the end of a word and σ inside one, and a prefix may end at either place.
  closed constant text := regexp_replace(prefix, 'σ$', 'ς');
  unclosed constant text := regexp_replace(prefix, 'ς$', 'σ');
  -- As the column tags.size_class has it.
  after_class constant bigint := case when after_photos < 10 then -after_photos else -10 * length(after_photos::text) end;
begin
  return query
  with contested as not materialized (
    select c.tag, coalesce((select t.photos from tags t where t.tag = c.tag and t.photos > 0), 0) as photos
    from contests c where c.closes_at is not null or c.rules <> '{}'
  ),
  used as (
    (select t.tag, t.photos from tags t
    where by_size and not only_contests and t.photos > 0 and (t.tag ^@ closed or t.tag ^@ unclosed)
      and (t.size_class, t.small_tag) >= (after_class, case when after_photos < 10 then after_tag else '' end)
      and (-t.photos, t.tag) > (-after_photos, after_tag)
    order by t.size_class, t.small_tag, t.photos desc, t.tag limit page_size)
    union all
    (select t.tag, t.photos from tags t
    where not by_size and not only_contests and t.photos > 0 and (t.tag ^@ closed or t.tag ^@ unclosed) and t.tag > after_tag
    order by t.tag limit page_size)
    union all
    (select c.tag, c.photos from contested c
    where (c.tag ^@ closed or c.tag ^@ unclosed) and (only_contests or c.photos = 0)
      and case when by_size then (-c.photos, c.tag) > (-after_photos, after_tag) else c.tag > after_tag end
    order by case when by_size and only_contests then c.photos end desc, c.tag limit page_size)
  )
  select u.tag, u.photos, (select contest_json(c) from contests c where c.tag = u.tag)
  from used u order by case when by_size then u.photos end desc, u.tag limit page_size;
end $$;
