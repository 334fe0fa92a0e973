-- Makes this transaction's commit wait until all that it has seen is on disk, and on any synchronous standby.
-- Call it last.
--
-- A commit that was waiting for the standby becomes visible without it, if the server restarts or the wait is
-- cancelled. A repeat of that write finds nothing to do, and PostgreSQL waits only for a transaction that wrote WAL.
-- So this writes an empty message, which comes after every visible commit in the WAL.
--
-- A commit waits for as long as the standby is away, even once its caller has gone. So it first takes one of
-- sixteen locks, and such commits cannot use up the server's connections.
create or replace function confirm() returns boolean
language plpgsql set lock_timeout = '3s' as $$
declare
  ignored text;
begin
  ignored := commit_durably();
  ignored := pg_advisory_xact_lock(hashtext('rankshard.confirm'), (pg_current_xact_id()::text::bigint % 16)::integer);
  return pg_logical_emit_message(true, 'rankshard', '') is not null;
end $$;
