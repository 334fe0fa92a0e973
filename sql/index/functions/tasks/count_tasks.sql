-- A queue's name, and its number of tasks of every status. Finished tasks pile up, so those counts stop at a million.
create or replace function count_tasks(queue_name text) returns jsonb
language plpgsql set plan_cache_mode = force_generic_plan as $$
begin
  perform expire_leases(queue_name);
  return jsonb_build_object('queue', queue_name) || (
    select jsonb_object_agg(counted, (
      select count(*) from (
        select from tasks where id <> 0 and queue = queue_name and status = counted
        limit case when counted > 'running' then 1000000 end
      ) some_tasks))
    from unnest(enum_range(null::task_status)) counted);
end $$;
