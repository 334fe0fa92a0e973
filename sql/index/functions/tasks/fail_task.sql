-- Ends an attempt with an error, if it may still report, and returns the task as it is now.
-- The next attempt is due in 1, 2, 4… seconds, an hour at most. With none left, or `final`, the task has failed.
create or replace function fail_task(task_id bigint, task_attempt integer, message text, final boolean) returns json
language plpgsql set plan_cache_mode = force_generic_plan as $$
begin
  update tasks t set error = message, lease_until = null, status = 'pending',
    run_at = task_clock() + least(2 ^ least(attempt - excused_attempts - 1, 12), 3600) * interval '1 second'
  where id = task_id and attempt = task_attempt and lease_until is not null and has_attempts_left(t) and not final;
  if not found then
    update tasks set error = message, lease_until = null, status = 'failed', finished_at = task_clock()
    where id = task_id and attempt = task_attempt and lease_until is not null;
  end if;
  return read_task(task_id);
end $$;
