-- Returns a task, or null. One whose lease has run out is shown as what that makes it.
create or replace function read_task(task_id bigint) returns json
language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  task tasks;
begin
  select * into task from tasks where id = task_id;
  if task.status = 'running' and task.lease_until <= now() then
    perform expire_leases(task.queue, task.lease_until);
    select * into task from tasks where id = task_id;
  end if;
  return case when found then task_json(task) end;
end $$;
