-- Ends the loading of the function files into this release's schema, and stamps the database as this release's.
--
-- Anyone may call them. They run with their caller's rights, so the grants on `rankshard` and its tables decide.
--
-- Callers enter through plpgsql functions, so those get their search path pinned, and JIT turned off: it
-- costs more than our statements do. SQL functions stay bare, because a setting would stop their inlining.
--
-- A function that sets plan_cache_mode keeps one plan for the life of a connection, perhaps made while its
-- tables were empty. So it is also held to index look-ups, which stay right however the tables grow.
create or replace function finish_loading_functions(stamp text) returns void
language plpgsql as $$
declare
  routine record;
begin
  for routine in
    select p.oid::regprocedure as signature, 'plan_cache_mode=force_generic_plan' = any (p.proconfig) as keeps_plan
    from pg_proc p join pg_language l on l.oid = p.prolang
    where p.pronamespace = current_schema()::regnamespace and l.lanname = 'plpgsql'
  loop
    execute format('alter routine %s set search_path from current set jit = off %s', routine.signature,
      case when routine.keeps_plan then
        'set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off'
      end);
  end loop;
  execute format('grant usage on schema %1$I to public; grant execute on all routines in schema %1$I to public',
    current_schema());
  execute format('comment on schema rankshard is %L', stamp);
end $$;
