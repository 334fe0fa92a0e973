-- Takes the lock that lets one repair run at a time. A repair recounts first, and takes the writers' lock only
-- to add the difference: other writes leave a difference as it is, and only another repair would not.
create or replace function take_repair_lock() returns void
language plpgsql set lock_timeout = '30s' as $$
begin
  perform assert_read_committed();
  perform pg_advisory_xact_lock('owned_slots'::regclass::integer, 1);
end $$;
