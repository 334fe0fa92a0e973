-- The age in milliseconds of the first batch after `after`, or 0 if there is none.
create or replace function feed_age_after(after bigint) returns bigint
language plpgsql stable as $$
begin
  return greatest(0, (select epoch_ms(now()) - epoch_ms(at) from feed where batch > after order by batch limit 1));
end $$;
