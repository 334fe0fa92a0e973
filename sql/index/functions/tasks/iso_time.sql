-- A time as the API spells it: 2027-01-01T08:00:00.000Z.
create or replace function iso_time(moment timestamptz) returns text
language sql stable as $$
  select to_char(moment at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')
$$;
