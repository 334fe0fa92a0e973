-- All the contests whose entries are out of step, and some whose results are due, with the version of their rules.
create or replace function list_contest_chores()
returns table (tag text, version bigint, "needsEntries" boolean, "needsResults" boolean)
language plpgsql stable as $$
begin
  return query
  select c.tag, c.rules_version, true, results_due_at <= now() is true from contests c
  where not has_entries_in_step
  union all
  (select c.tag, c.rules_version, false, true from contests c
  where has_entries_in_step and results_due_at <= now() order by results_due_at desc limit 100);
end $$;
