-- The queues that hold tasks, in order, after `after_name`. It costs one index look-up for each that is read.
create or replace function queue_names(after_name text) returns setof text
language sql stable as $$
  with recursive names (name) as (
    select (select queue from tasks where id <> 0 and queue > after_name order by queue, status limit 1)
    union all
    select (select queue from tasks where id <> 0 and queue > name order by queue, status limit 1)
    from names where name is not null)
  select name from names where name is not null
$$;
