-- Takes a tag off one piece of the photos in `slots` after an id, hidden ones too. A `new_tag` takes its place on those
-- that lack it. Returns { photos, last }: how many it changed, and the id to go on after, or null at the end.
-- Raises conflict if either tag is a contest. The piece's entries and closing standings under the old tag go too.
-- `among`, if given, spares a scan. It has every photo with the tag up to the id `through`, or with null to the end of `slots`.
create or replace function retag_photos(
  slots int4range, after bigint, old_tag text, new_tag text, among bigint[], through bigint
) returns json
language plpgsql set plan_cache_mode = force_generic_plan set enable_sort = off as $$
declare
  last_photo bigint := case when among is null then photo_piece(slots, after, 10000) else through end;
  slots_end constant bigint := photo_id(upper(slots), 0);
  tagged record;
  ids bigint[] := '{}';
  -- In tags, of which a photo's other fields cost as much as twenty. This holds the write lock for some 20 ms.
  budget integer := 10000;
  changed integer;
  changes json[];
begin
  -- The search needs no lock, as long as the slots are here both before and after it.
  perform assert_writable(multirange(slots));
  for tagged in
    (select id, cardinality(tags) as size from photos
      where among is null and id > after and id <= coalesce(last_photo, slots_end) and old_tag = any (tags) order by id)
    union all
    (select id, cardinality(tags) from photos where id = any (among) and old_tag = any (tags) order by id)
  loop
    ids := ids || tagged.id;
    budget := budget - 20 - tagged.size;
    continue when budget > 0;
    last_photo := tagged.id;
    exit;
  end loop;

  perform begin_write();
  perform assert_writable(multirange(slots));
  perform fail('conflict', format('%s has become a contest meanwhile, so the task has stopped.', to_json(tag)))
  from contests where tag in (old_tag, new_tag) and (closes_at is not null or rules <> '{}');

  with retagged as (
    update photos p set tags = case
      when new_tag is null or new_tag = any (p.tags) then array_remove(p.tags, old_tag)
      else array_replace(p.tags, old_tag, new_tag) end
    from unnest(ids) a (id), lateral (select ctid, tags from photos where id = a.id offset 0) was
    where p.ctid = was.ctid and old_tag = any (was.tags)
    returning p.id, p.added_ms, p.hidden, p.user_name, p.key, p.tags, was.tags as old_tags
  )
  select count(*), array_agg(change_record('changed', p.id, p.added_ms, p.hidden, p.user_name, p.key, p.tags, t.rating,
    t.previous_rating, t.votes, case when not p.hidden then t.rating end,
    case when p.hidden then '{}' else p.old_tags end, t.score_sum))
  into changed, changes from retagged p, lateral (select * from tallies where photo = p.id offset 0) t;

  delete from closing_standings where photo > after and photo <= coalesce(last_photo, slots_end) and tag = old_tag;
  changes := changes || sync_entries(ids);
  perform append_outbox(to_json(changes), cardinality(changes));
  return json_build_object('photos', changed, 'last', last_photo);
end $$;
