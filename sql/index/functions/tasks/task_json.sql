-- A task as the API shows it.
create or replace function task_json(task tasks) returns json
language sql stable as $$
  select json_build_object(
    'id', task.id, 'queue', task.queue, 'key', task.key, 'content', task.content, 'status', task.status,
    'attempt', task.attempt, 'maxAttempts', task.max_attempts,
    'progress', task.progress, 'result', task.result, 'error', task.error,
    'createdAt', iso_time(task.created_at), 'runAt', iso_time(task.run_at),
    'leaseUntil', iso_time(case when task.status = 'running' then task.lease_until end),
    'finishedAt', iso_time(task.finished_at))
$$;
