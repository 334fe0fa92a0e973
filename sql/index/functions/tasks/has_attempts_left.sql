-- Whether a task gets another attempt if the current one fails.
create or replace function has_attempts_left(task tasks) returns boolean
language sql immutable as $$
  select task.attempt - task.excused_attempts < task.max_attempts
$$;
