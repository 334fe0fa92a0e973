-- [slot, last serial number given out] for each of these slots that has ever had a photo.
create or replace function read_serials(slots int4multirange) returns json
language plpgsql stable as $$
begin
  perform assert_owned(slots);
  return (
    select coalesce(json_agg(json_build_array(s.slot, s.last_serial) order by s.slot), '[]')
    from unnest(slots) r join serials s on s.slot >= lower(r) and s.slot < upper(r));
end $$;
