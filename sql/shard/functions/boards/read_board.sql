-- A tag's counters, and the entries that these photos have in it, at one moment.
-- Returns { ratings, counts, entries }, where `entries` has [photo, rating] for each that is on the board.
create or replace function read_board(board_slot integer, board text, photo_ids bigint[]) returns json
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  perform assert_owned(multirange(int4range(board_slot, board_slot + 1)));
  return (
    select json_build_object(
      'ratings', coalesce(array_agg(c.rating), '{}'),
      'counts', coalesce(array_agg(c.photos), '{}'),
      'entries', array(
        select json_build_array(a.photo, -e.sort_rating) from unnest(photo_ids) a (photo),
          lateral (select * from tag_entries where (slot, tag, photo) = (board_slot, board, a.photo) offset 0) e))
    from tag_counters c where c.slot = board_slot and c.tag = board);
end $$;
