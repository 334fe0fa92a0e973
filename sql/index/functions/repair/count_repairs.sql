-- Adds to the running totals of repairs, given as { what: count }.
create or replace function count_repairs(counts jsonb) returns void
language plpgsql as $$
begin
  insert into repairs as r (what, count) select key, value::bigint from jsonb_each(counts) order by key
  on conflict (what) do update set count = r.count + excluded.count, last_at = excluded.last_at;
end $$;
