-- Takes a shard's copy of the rules, { version, settings, contests }, if it is newer than the index's own.
create or replace function adopt_rules(copy jsonb) returns void
language plpgsql as $$
declare
  version constant bigint := copy -> 'version';
begin
  perform announce_topology();
  update cluster set rules_version = version, settings = copy -> 'settings' where rules_version < version;
  if not found then return; end if;

  update contests set closes_at = null, rules_version = version;
  insert into contests (tag, closes_at, rules_version)
  select tag, from_epoch_ms("closesMs"), version
  from jsonb_to_recordset(copy -> 'contests') as (tag text, "closesMs" bigint)
  on conflict (tag) do update set closes_at = excluded.closes_at;
end $$;
