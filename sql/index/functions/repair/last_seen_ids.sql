-- For each of these slots, the highest photo id that the index has seen, or the bound below its first id.
create or replace function last_seen_ids(slots int4multirange) returns bigint[]
language plpgsql stable as $$
begin
  return array(
    select photo_id(slot, coalesce(s.last_serial, 0))
    from unnest(slots) r cross join generate_series(lower(r), upper(r) - 1) slot left join serials s using (slot));
end $$;
