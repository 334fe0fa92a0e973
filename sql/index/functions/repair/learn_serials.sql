-- note_serials, for ids that come straight from a shard.
create or replace function learn_serials(ids bigint[]) returns void
language plpgsql as $$
begin
  perform take_feed_lock();
  perform note_serials(ids);
end $$;
