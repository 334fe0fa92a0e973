-- A restore of a dump fills materialized views last, after every row, index and constraint. This one has one empty row,
-- and so no page until then.
create materialized view if not exists rankshard.restore_mark as select;

-- Raises unavailable while a dump is being restored here. A restore may lock the view, and no time limit is set yet.
create or replace function assert_whole() returns boolean
language plpgsql stable set lock_timeout = '3s' as $$
begin
  if pg_relation_size(to_regclass('rankshard.restore_mark'), 'main') > 0 then return true; end if;
  perform fail('unavailable', format('Database %s is being restored, or its restore did not finish.', current_database()));
end $$;
