-- A time as whole milliseconds since 1970, which is how times travel and sort.
create or replace function epoch_ms(moment timestamptz) returns bigint
language sql stable as $$
  select (date_part('epoch', date_trunc('milliseconds', moment)) * 1000)::bigint
$$;
