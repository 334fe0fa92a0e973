-- Ends a reload of the function files, in the reload's own transaction.
-- Drops the functions that no file defined, and stamps the schema with what it now holds.
--
-- Callers enter through plpgsql functions, so those get their search path pinned, and JIT turned off: it
-- costs more than our statements do. SQL functions stay bare, because a setting would stop their inlining.
create or replace function finish_loading_functions(stamp text) returns void
language plpgsql as $$
declare
  routine record;
begin
  for routine in
    select p.oid::regprocedure as signature, p.xmin = pg_current_xact_id()::xid as reloaded, l.lanname
    from pg_proc p join pg_language l on l.oid = p.prolang
    where p.pronamespace = 'rankshard'::regnamespace
  loop
    if not routine.reloaded then
      execute format('drop function %s', routine.signature);
    elsif routine.lanname = 'plpgsql' then
      execute format('alter function %s set search_path = rankshard set jit = off', routine.signature);
    end if;
  end loop;
  execute format('comment on schema rankshard is %L', stamp);
end $$;
