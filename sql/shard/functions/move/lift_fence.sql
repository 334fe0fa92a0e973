-- Lets the moving slots be written again.
create or replace function lift_fence(mover_epoch bigint) returns void
language plpgsql set lock_timeout = '3s' as $$
begin
  perform assert_mover(mover_epoch, false);
  update owned_slots set fenced = false where fenced;
end $$;
