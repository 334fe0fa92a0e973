-- Ends an attempt without counting it, if it may still report, and returns the task as it is now.
-- With no delay, the task keeps its place in the queue.
create or replace function postpone_task(task_id bigint, task_attempt integer, delay_ms integer, reason text)
returns json
language plpgsql set plan_cache_mode = force_generic_plan as $$
begin
  update tasks
  set status = 'pending', excused_attempts = excused_attempts + 1, error = reason, lease_until = null,
    run_at = case when delay_ms = 0 then run_at else task_clock() + delay_ms * interval '1 ms' end
  where id = task_id and attempt = task_attempt and lease_until is not null;
  return read_task(task_id);
end $$;
