-- Deletes a tag's entries from a slot that is not the tag's, where no restatement would ever reach them.
create or replace function drop_misplaced_entries(wrong_slot integer, board text) returns void
language plpgsql as $$
begin
  perform take_repair_lock();
  perform lock_boards(int4range(wrong_slot, wrong_slot + 1));
  delete from tag_entries where slot = wrong_slot and tag = board;
end $$;
