-- Stores settings together with the task that they call for, if any, so that no crash can part the two.
-- Returns the task. `task` is an item for enqueue_tasks.
create or replace function change_settings(changed jsonb, task json) returns json
language plpgsql as $$
begin
  perform store_settings(changed);
  return case when task is not null then enqueue_tasks(json_build_array(task)) -> 0 -> 1 end;
end $$;
