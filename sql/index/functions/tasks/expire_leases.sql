-- Ends up to 1,000 of a queue's leases that ran out after `since`, and says whether there were any.
-- A task with attempts left goes back to its old place in the queue. Any other has failed.
create or replace function expire_leases(queue_name text, since timestamptz default '-infinity') returns boolean
language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  ids bigint[] := array(
    select id from tasks
    where id <> 0 and queue = queue_name and status = 'running' and status_at between since and now()
    order by status_at limit 1000
    for update skip locked);
begin
  if ids = '{}' then return false; end if;
  update tasks t set
    status = case when has_attempts_left(t) then 'pending' else 'failed' end::task_status,
    lease_until = case when has_attempts_left(t) then lease_until end,
    finished_at = case when not has_attempts_left(t) then task_clock() end,
    error = format('The lease of attempt %s ran out.', attempt)
  where id = any (ids);
  return true;
end $$;
