-- { position, photos }: the outbox head, and for each id in order its photo or null.
create or replace function read_photos(ids bigint[]) returns json
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  perform assert_owns_photos(ids);
  return json_build_object('position', outbox_head(), 'photos', photo_documents(ids));
end $$;
