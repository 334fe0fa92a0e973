-- Stops serving reads of the slots that release_slots promised away. Safe to repeat.
create or replace function drop_slots(mover_epoch bigint) returns void
language plpgsql set lock_timeout = '3s' as $$
begin
  if (assert_mover(mover_epoch, false)).released is not null then
    delete from owned_slots where fenced;
  end if;
end $$;
