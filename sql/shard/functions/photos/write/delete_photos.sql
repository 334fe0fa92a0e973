-- Deletes photos and their entries; a missing one is no error. Returns finish_photo_write's result.
-- One piece of their votes goes at once, which is nearly always all of them. The rest wait for sweep_votes.
create or replace function delete_photos(ids bigint[]) returns json
language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  writable constant int4multirange := begin_write();
  allowed constant bigint[] := array(
    select m.id from unnest(ids) a (id), lateral (select a.id union all select id from entries_of(a.id)) m
    where slot_of(a.id) <@ writable);
  changes json;
  size integer;
begin
  perform keep_standings(allowed, contest_time(clock_timestamp()));
  with gone as (
    delete from tallies t using photos p where t.photo = any (allowed) and p.id = t.photo
    returning p.id, p.hidden, p.user_name, p.key, p.tags, t.rating
  ),
  noted as (insert into deleted_photos select id from gone)
  select count(*), json_agg(change_record(
    case when is_entry(id) then 'restated' else 'deleted' end, id, null, false, user_name, key, '{}',
    null, rating, 0, case when not hidden then rating end, case when hidden then '{}' else tags end, 0))
  into size, changes from gone;

  -- Every slot has its row. But a join, planned while the table was empty, would compare each row with each slot.
  with gone as (delete from photos where id = any (allowed) returning id)
  insert into serials as s select slot_of(id), 0, -count(*) from gone where not is_entry(id) group by 1
  on conflict (slot) do update set photos = s.photos + excluded.photos;
  perform delete_votes_of(allowed);

  return finish_photo_write(changes, size,
    array(select case when slot_of(id) <@ writable then 'removed' else 'wrong_shard' end from unnest(ids) id),
    '{}');
end $$;
