-- How many photos this shard holds in `wanted`, or else in all its slots, and its size on disk.
-- Raises wrong_shard unless it owns them.
create or replace function measure_shard(wanted int4multirange, out photos bigint, out bytes bigint)
language plpgsql stable as $$
begin
  wanted := coalesce(wanted, (select range_agg(slots) from owned_slots), '{}');
  perform assert_owned(wanted);
  photos := (select coalesce(sum(s.photos), 0) from serials s where slot <@ wanted);
  bytes := pg_database_size(current_database());
end $$;
