-- Starts every call from a proxy or worker, in a statement of its own (see postgres/pipeline.ts). Its settings last
-- for the transaction, so a pooler may sit in between. It is a procedure, because CALL needs no plan and returns no row.
--
--  * The next statement ends after `timeout_ms`, when its caller has stopped waiting for it. 0 sets no limit.
--  * A write names its deadline, for assert_in_time.
--  * A read-only server refuses it, even if it only reads: that may be a former primary, which lacks the newest writes.
create or replace procedure begin_call(timeout_ms integer, deadline_ms bigint)
language plpgsql as $$
declare
  -- An assignment costs a fraction of a PERFORM, which starts the executor.
  ignored text;
begin
  if current_setting('transaction_read_only') = 'on' then raise read_only_sql_transaction; end if;
  ignored := assert_whole();
  ignored := commit_durably();
  ignored := set_config('statement_timeout', timeout_ms::text, true);
  if deadline_ms is not null then ignored := set_config('rankshard.deadline_ms', deadline_ms::text, true); end if;
end $$;
