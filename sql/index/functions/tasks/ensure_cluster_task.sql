-- Returns the cluster's unfinished task with the content of `item`, enqueuing it if there is none.
-- With `only_unstarted`, a task that has been claimed does not count. `item` is as for enqueue_tasks.
create or replace function ensure_cluster_task(item json, only_unstarted boolean) returns json
language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  wanted jsonb := item -> 'content';
begin
  perform assert_read_committed();
  perform pg_advisory_xact_lock(hashtext('rankshard.ensure_cluster_task'));
  return coalesce(
    (select task_json(t) from tasks t
     where queue = 'rankshard' and finished_at is null and content::jsonb = wanted
       and (attempt = 0 or not only_unstarted)
     limit 1),
    enqueue_tasks(json_build_array(item)) -> 0 -> 1);
end $$;
