-- The highest serial number that the index has seen in each slot, so that a restored shard gives none out again.
create table serials (
  slot integer primary key,
  last_serial integer not null
) with (fillfactor = 70);

-- From the moment a restore is noticed until the rebuild that follows it has ended, `unhealed` is true.
-- `number` rises with each restore, so a rebuild that began before the last one cannot end the healing.
create table healing (
  only_row boolean primary key default true check (only_row),
  number bigint not null default 0,
  unhealed boolean not null default false,
  -- The shards that lost writes, and so may also have lost slots that they had been given.
  restored_shards integer[] not null default '{}'
);
insert into healing default values;

-- Running totals of the differences that rebuilds have repaired, by part, and of healings, by cause.
create table repairs (
  what text primary key,
  count bigint not null,
  last_at timestamptz not null default now()
);
