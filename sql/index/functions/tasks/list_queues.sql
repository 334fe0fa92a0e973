-- A page of queues by name, each with its number of tasks of every status.
-- Finished tasks pile up, so their counts stop at a million.
create or replace function list_queues(after_name text, size integer, with_cluster_tasks boolean)
returns table (counts jsonb)
language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  name text;
begin
  for name in select * from queue_names(after_name) q where with_cluster_tasks or q <> 'rankshard' limit size loop
    perform expire_leases(name);
    counts := jsonb_build_object('queue', name) || (
      select jsonb_object_agg(counted, (
        select count(*) from (
          select from tasks where queue = name and status = counted
          limit case when counted > 'running' then 1000000 end
        ) some_tasks))
      from unnest(enum_range(null::task_status)) counted);
    return next;
  end loop;
end $$;
