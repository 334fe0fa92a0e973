-- The running totals of repairs.
create or replace function read_repairs() returns table (what text, count bigint, "lastMs" bigint)
language plpgsql stable as $$
begin
  return query select r.what, r.count, epoch_ms(r.last_at) from repairs r order by r.what;
end $$;
