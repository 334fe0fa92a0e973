-- Starts a change to the settings or a contest, and returns the version that it makes.
create or replace function next_rules_version() returns bigint
language plpgsql as $$
begin
  perform announce_topology();
  update cluster set rules_version = rules_version + 1;
  return (select rules_version from cluster);
end $$;
