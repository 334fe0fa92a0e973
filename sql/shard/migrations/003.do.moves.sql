-- This shard's part in the move of one range. It is written before anything is created, and cleared after all
-- of that is gone. So the shards alone tell any later mover what is left to finish or undo.
create table mover (
  only_row boolean primary key default true check (only_row),
  -- The epoch of the newest mover that has been here. An older one can change nothing.
  epoch bigint not null default 0,
  -- Whether the move may go forward, and not only be settled.
  live boolean not null default false,
  move_epoch bigint,
  slots int4range,
  role text check (role in ('source', 'target')),
  -- The id of the other shard.
  peer integer,
  -- On the source: the target's subscription, after which PostgreSQL names the slots of its table copies.
  subscription oid,
  -- On the source, from the commit point on: what the target needs for the grant.
  released jsonb,
  check (num_nulls(move_epoch, slots, role, peer) in (0, 4))
);
insert into mover default values;

-- Replicated with the moving rows. Once a beat shows on the target, so does every earlier write.
create table move_markers (
  epoch bigint primary key,
  beat bigint not null
) with (fillfactor = 20, autovacuum_vacuum_scale_factor = 0);
