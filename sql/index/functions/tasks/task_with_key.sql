-- The task that has this key in this queue, if any.
create or replace function task_with_key(queue_name text, task_key text) returns setof tasks
language sql stable as $$
  select * from tasks where queue = queue_name and key = task_key
$$;
