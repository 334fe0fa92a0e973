-- The one way in for ratings. Applies a span of one source's changes to the counters, the top and latest tables,
-- the tag directory and the feed, and advances that source's checkpoint.
--
--  * `changes` is the span's change records, which the feed stores unread. Readers see `records` of them.
--  * `commands` has one for each change, but for the votes that stay below the rating `reach`.
--  * `ratings` and `photos` say what to add to the counters, and `tag_counts`, as { tag: photos }, to the directory.
--
-- Returns { header, reach }: the feed batch's header, and the lowest rating that the top table now takes.
-- Returns null, and changes nothing, unless the span starts exactly at the checkpoint: so a replay, or a second relay,
-- is harmless. It does the same if the top table has come to take ratings below `reach`.
create or replace function apply_rating_commands(
  source integer, after bigint, after_token bigint, through bigint, through_token bigint,
  changes text, records integer default 0, commands rating_command[] default '{}', reach integer default -100000,
  ratings integer[] default '{}', photos bigint[] default '{}', tag_counts jsonb default '{}'
) returns json
language plpgsql set plan_cache_mode = force_generic_plan as $$
begin
  perform take_feed_lock();
  update checkpoints c set position = through, token = through_token
  where c.source = apply_rating_commands.source and c.position = after and c.token = after_token and reach <= top_reach();
  if not found then return null; end if;

  perform count_ratings(ratings, photos);
  if commands <> '{}' then perform place_in_lists(commands); end if;
  if tag_counts <> '{}' then perform count_tags(tag_counts); end if;
  perform note_serials(array(select photo from unnest(commands) where kind = 'added'));

  return json_build_object('reach', top_reach(),
    'header', append_feed(case when source = 0 then 'repair' else 'changes' end, changes, records, source, through));
end $$;
