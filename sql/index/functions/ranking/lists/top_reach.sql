-- The lowest rating that the top table takes.
create or replace function top_reach() returns integer
language plpgsql stable as $$
begin
  return coalesce((select greatest(-filling_to[1], -100000) from lists where name = 'top'), -100000);
end $$;
