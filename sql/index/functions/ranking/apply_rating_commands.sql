-- The one way in for ratings. Applies a span of one source's change records (see core/change.ts) to the
-- counters, the top and latest tables, the tag directory and the feed, and advances that source's checkpoint.
--
-- A photo's first record inserts it into the ranking (no old rating), a later one updates it, and one with
-- no new rating deletes it. Returns the feed batch's header. Returns null, and changes nothing, unless the
-- span starts exactly at the checkpoint: so a replay, or a second relay, is harmless.
create or replace function apply_rating_commands(
  source integer, after bigint, after_token bigint, through bigint, through_token bigint, changes text
) returns json
language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  commands constant rating_command[] := parse_rating_commands(changes::jsonb);
begin
  perform take_feed_lock();
  update checkpoints c set position = through, token = through_token
  where c.source = apply_rating_commands.source and c.position = after and c.token = after_token;
  if not found then return null; end if;

  perform count_ratings(commands), count_tags(commands), place_in_lists(commands),
    note_serials(array(select photo from unnest(commands) where kind = 'added'));

  return append_feed(case when source = 0 then 'repair' else 'changes' end, changes,
    (select count(*)::integer from unnest(commands) where kind not in ('restated', 'corrected')), source, through);
end $$;
