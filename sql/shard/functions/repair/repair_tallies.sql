-- Puts right whatever tally_faults finds in these photos, which are in order and from one piece of check_tallies.
-- New totals and ratings go out through the outbox.
create or replace function repair_tallies(ids bigint[]) returns void
language plpgsql as $$
declare
  faults tally_fault[];
  untallied bigint[];
begin
  perform take_repair_lock();
  faults := array(select f from tally_faults(ids[1] - 1, ids[cardinality(ids)]) f where photo = any (ids));
  perform begin_write();
  perform assert_writable(range_agg(int4range(slot_of(id), slot_of(id) + 1))) from unnest(ids) id;

  with strays as (
    select photo from unnest(faults) f where not exists (select from photos where id = f.photo offset 0)
  ),
  dropped as (delete from tallies where photo = any (array(select photo from strays)))
  insert into deleted_photos select photo from strays on conflict do nothing;

  with added as (
    insert into tallies (photo, added_ms, hidden, score_sum, votes)
    select id, added_ms, hidden, 0, 0 from photos where id = any (ids)
    on conflict do nothing returning photo
  )
  select array(select photo from added order by photo) into untallied;

  update tallies t set added_ms = p.added_ms, hidden = p.hidden from photos p
  where t.photo = any (ids) and p.id = t.photo and (t.added_ms, t.hidden) <> (p.added_ms, p.hidden);

  insert into serials as s select slot_of(id), max(id - photo_id(slot_of(id), 0)) from unnest(ids) id
  where not is_entry(id) group by 1
  on conflict (slot) do update set last_serial = greatest(s.last_serial, excluded.last_serial);
  update serials s set photos = (
    select count(*) from photos where id > photo_id(s.slot, 0) and id <= photo_id(s.slot, s.last_serial))
  where slot = any (array(select slot_of(unnest(ids))));

  -- Votes went uncounted while a photo had no tally, so those photos are counted under the lock.
  perform retally(array(
    select delta from unnest(faults) where fault <> 'no_tally'
    union all
    select delta from tally_faults(untallied[1] - 1, untallied[cardinality(untallied)])
    where untallied <> '{}' and photo = any (untallied)));
end $$;
