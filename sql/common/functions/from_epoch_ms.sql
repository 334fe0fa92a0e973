-- The inverse of epoch_ms.
create or replace function from_epoch_ms(ms bigint) returns timestamptz
language sql stable as $$
  select to_timestamp(ms / 1000.0::float8)::timestamptz(3)
$$;
