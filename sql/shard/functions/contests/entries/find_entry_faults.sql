-- The photos in `slots` whose entries are not as sync_entries would leave them.
-- `tagged`, if given, limits it to those photos.
create or replace function find_entry_faults(slots int4range, tagged bigint[]) returns bigint[]
language plpgsql stable set plan_cache_mode = force_custom_plan set max_parallel_workers_per_gather = 0 as $$
declare
  entry_tags constant text[] := array(select tag from contests where has_entries);
begin
  perform assert_owned(multirange(slots));
  if tagged is not null then
    tagged := tagged || array(select e.id from unnest(tagged) t (id), lateral (select id from entries_of(t.id) offset 0) e);
  end if;
  return array(
    select distinct photo_of(m.id) from photos m
    where m.id > photo_id(lower(slots), 0) and m.id < photo_id(upper(slots), 0) and (tagged is null or m.id = any (tagged))
      -- Where no contest has entries, this lets the plan read the entries alone.
      and (is_entry(m.id) or entry_tags <> '{}') and case
      when is_entry(m.id) then not exists (
        select from photos p left join contests c on c.board = m.tags[1]
        left join tallies t on t.photo = m.id
        where p.id = photo_of(m.id) and substr(m.tags[1], 2) = any (p.tags) and (p.added_ms, p.hidden) = (m.added_ms, m.hidden)
          and (t.prior_rating, t.prior_votes) is not distinct from
            ((c.rules #> '{prior,rating}')::integer, (c.rules #> '{prior,votes}')::integer)
        offset 0)
      when m.tags && entry_tags and first_entry(m.id) is not null then (select count(*) < 32 from entries_of(m.id)) and exists (
        select from unnest(m.tags) t (tag)
        where t.tag = any (entry_tags) and not exists (select from entries_of(m.id) e where e.tags[1] = ' ' || t.tag))
    end
    order by 1);
end $$;
