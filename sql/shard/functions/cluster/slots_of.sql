-- The slots of these photos.
create or replace function slots_of(photo_ids bigint[]) returns int4multirange
language plpgsql immutable as $$
begin
  return (select coalesce(range_agg(int4range(slot_of(id), slot_of(id) + 1)), '{}') from unnest(photo_ids) id);
end $$;
