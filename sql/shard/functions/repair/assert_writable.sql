-- Raises wrong_shard unless this shard owns all these slots, with no fence. The caller keeps fences out.
create or replace function assert_writable(wanted int4multirange) returns void
language plpgsql stable as $$
begin
  if not wanted <@ (select coalesce(range_agg(slots), '{}') from owned_slots where not fenced) then
    perform fail('wrong_shard', 'The data is moving to another shard. Try again shortly.');
  end if;
end $$;
