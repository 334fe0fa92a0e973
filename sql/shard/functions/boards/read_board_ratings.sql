-- A page of a tag's entries in id order, for a proxy's view. Returns { batch, photos, ratings }, where `batch`
-- is the last feed batch that the board has taken in.
create or replace function read_board_ratings(board_slot integer, board text, after bigint, page_size integer)
returns json
language plpgsql stable set plan_cache_mode = force_generic_plan set enable_sort = off as $$
begin
  perform assert_owned(multirange(int4range(board_slot, board_slot + 1)));
  return (
    select json_build_object('batch', (select board_batch from owned_slots where slots @> board_slot),
      'photos', coalesce(array_agg(photo), '{}'), 'ratings', coalesce(array_agg(-sort_rating), '{}'))
    from (
      select photo, sort_rating from tag_entries
      where slot = board_slot and tag = board and photo > after order by photo limit page_size
    ) page);
end $$;
