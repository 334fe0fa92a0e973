-- A page of queues by name, each with its counts.
create or replace function list_queues(after_name text, size integer, with_cluster_tasks boolean) returns json
language plpgsql set plan_cache_mode = force_generic_plan as $$
begin
  return to_json(array(
    select count_tasks(name) from queue_names(after_name) name
    where with_cluster_tasks or name <> 'rankshard' limit size));
end $$;
