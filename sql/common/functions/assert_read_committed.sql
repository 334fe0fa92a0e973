-- A writer takes a lock and then reads. Above READ COMMITTED it would read from before the lock.
create or replace function assert_read_committed() returns void
language plpgsql stable as $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    perform fail('misconfigured', format(
      'Database %s runs at %s. Set its default_transaction_isolation to "read committed".',
      current_database(), current_setting('transaction_isolation')));
  end if;
end $$;
