-- The ids of up to `take` hidden photos in these slots that have one of some tags. It reads only hidden photos.
create or replace function hidden_with_tags(slots int4multirange, wanted text[], take integer) returns json
language plpgsql stable set plan_cache_mode = force_generic_plan set enable_seqscan = off as $$
begin
  perform assert_owned(slots);
  return to_json(array(select id from photos where hidden and tags && wanted and slot_of(id) <@ slots limit take));
end $$;
