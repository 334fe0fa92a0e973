-- Makes this transaction's commit wait for the disk, whatever the server's default. A stronger default stays as it is.
-- Its caller hears if the wait for a standby is cancelled, of which PostgreSQL only warns.
create or replace function commit_durably() returns text
language sql as $$
  select set_config('client_min_messages', 'warning', true) ||
    case when current_setting('synchronous_commit') = 'off' then set_config('synchronous_commit', 'on', true) end
$$;
