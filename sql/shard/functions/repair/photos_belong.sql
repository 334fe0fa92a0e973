-- Whether each of these photos belongs on the board of the tag beside it.
create or replace function photos_belong(photo_ids bigint[], boards text[]) returns json
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  perform assert_owns_photos(photo_ids);
  return to_json(array(
    select exists (select from photos p where p.id = a.id and not p.hidden and a.tag = any (p.tags) offset 0)
    from unnest(photo_ids, boards) with ordinality a (id, tag, n) order by a.n));
end $$;
