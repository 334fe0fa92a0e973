-- Now, cut to the millisecond. Rounding would put a new task just into the future, where a claim misses it.
create or replace function task_clock() returns timestamptz
language sql stable as $$
  select date_bin('1 millisecond', now(), 'epoch')
$$;
