-- Takes in the cluster's settings, and the contests that changed between two versions of the rules.
-- Does nothing if this shard's version is not in that span. Under the write lock, so no vote straddles it.
-- A contest that the index database calls closed is closed here too, even if this clock runs behind.
create or replace function store_rules(
  since bigint, new_version bigint, new_settings jsonb, new_prior_rating integer, new_prior_votes integer,
  changed_contests jsonb
) returns void
language plpgsql as $$
begin
  perform take_write_lock();
  update rules set version = new_version, settings = new_settings,
    prior_rating = new_prior_rating, prior_votes = new_prior_votes
  where version >= since and version < new_version;
  if not found then return; end if;

  merge into contests c
  using jsonb_to_recordset(changed_contests) as n (tag text, "closesMs" bigint, closed boolean) on c.tag = n.tag
  when matched and n."closesMs" is null then delete
  when matched then
    update set closes_at = least(from_epoch_ms(n."closesMs"), case when n.closed then now() end)
  when not matched and n."closesMs" is not null then
    insert values (n.tag, least(from_epoch_ms(n."closesMs"), case when n.closed then now() end));
end $$;
