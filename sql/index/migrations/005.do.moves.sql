-- Whose turn it is. Moves, rebuilds and migrations take turns, so that only one of them runs at a time.
create table turn (
  only_row boolean primary key default true check (only_row),
  holder uuid,
  activity text check (activity in ('move', 'rebuild', 'migration')),
  expires_at timestamptz not null default '-infinity',
  -- The last epoch that was given out.
  epoch bigint not null default 0
) with (fillfactor = 20, autovacuum_vacuum_scale_factor = 0);
insert into turn default values;

-- The highest id that a shard has had or been promised, so that none is given twice.
alter table cluster add last_shard_id integer not null default 0;
