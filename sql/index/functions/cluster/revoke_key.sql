-- Deletes the key with this id, prefix or hash. Raises not_found if there is none.
create or replace function revoke_key(id_or_prefix text, key_hash text) returns void
language plpgsql as $$
begin
  perform announce_topology();
  delete from keys where id_or_prefix in (id::text, prefix) or hash = decode(key_hash, 'hex');
  if not found then
    perform fail('not_found', 'There is no such key. Give the key itself, or its id from rankshard key list.');
  end if;
end $$;
