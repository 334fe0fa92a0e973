-- { progress, rulesVersion, healing }, at one moment. `healing` is null unless a restore is being healed.
create or replace function read_health() returns json
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  return json_build_object('progress', read_progress(), 'rulesVersion', (select rules_version from cluster), 'healing',
    (select json_build_object('number', number, 'restoredShards', restored_shards) from healing where unhealed));
end $$;
