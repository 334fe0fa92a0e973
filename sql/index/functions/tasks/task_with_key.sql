-- The task that has this key in this queue, if any.
-- Spelled as a range of rows, which only tasks_by_key can serve. Given `queue = …`, a plan made while the
-- table was small may read the whole queue through tasks_in_order.
create or replace function task_with_key(queue_name text, task_key text) returns setof tasks
language sql stable as $$
  select * from (
    select * from tasks where key is not null and (queue, key) >= (queue_name, task_key) order by queue, key limit 1
  ) nearest
  where queue = queue_name and key = task_key
$$;
