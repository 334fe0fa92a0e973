-- Lets the boards whose checkpoint is `stale`, which the feed no longer holds, go on from another batch.
create or replace function reset_boards(stale bigint, stale_token bigint, batch bigint, token bigint) returns void
language plpgsql set lock_timeout = '3s' as $$
begin
  perform from owned_slots order by slots for update;
  update owned_slots set board_batch = batch, board_token = token where (board_batch, board_token) = (stale, stale_token);
end $$;
