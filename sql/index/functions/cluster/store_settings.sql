-- Sets some of the cluster's settings, given as a checked JSON object.
create or replace function store_settings(changed jsonb) returns void
language plpgsql as $$
begin
  perform next_rules_version();
  update cluster set settings = settings || changed;
end $$;
