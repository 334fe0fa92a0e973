-- Ratings are whole ten-thousandths of a star. A photo id is its slot × 2³² + its serial number.

-- ## The cluster

create table cluster (
  only_row boolean primary key default true check (only_row),
  id uuid not null default gen_random_uuid(),
  -- Only the settings that an admin has set. core/settings.ts has the defaults.
  settings jsonb not null default '{}',
  -- Rises with each change to the settings or a contest. Every shard keeps a copy of those.
  rules_version bigint not null default 0
);
insert into cluster default values;

create table shards (
  id integer primary key check (id <> 0),
  name text not null unique,
  url text not null,
  -- How other shards reach this one, where that is not `url`.
  peer_url text,
  weight double precision not null default 1 check (weight >= 0)
);

create table slot_map (
  slots int4range not null check (slots <@ int4range(0, 65536) and not isempty(slots)),
  shard integer not null references shards,
  epoch bigint not null default 0,
  exclude using gist (slots with &&)
);

create table keys (
  id integer generated always as identity primary key,
  hash bytea not null unique,
  -- The start of the key, to tell keys apart in a list.
  prefix text not null,
  role text not null check (role in ('read', 'app', 'admin')),
  name text,
  created_at timestamptz not null default now()
);

-- Which worker relays. The lease only saves work: two at once would do no harm, so it need not be durable.
create unlogged table leader (
  only_row boolean primary key default true check (only_row),
  worker uuid not null,
  expires_at timestamptz not null
);

-- ## What the rating commands maintain

-- How far each source's commands have been applied. A source is a shard's id, or 0 for rebuilds.
create table checkpoints (
  source integer primary key,
  position bigint not null default 0,
  token bigint not null default 0
) with (fillfactor = 20, autovacuum_vacuum_scale_factor = 0);
insert into checkpoints (source) values (0);

-- How many photos have each rating. A damaged count must not stop the relay, so it has no check.
create table counters (
  rating integer primary key constraint rating_is_1_to_5 check (rating between 10000 and 50000),
  photos bigint not null
) with (fillfactor = 50);
-- Pages start half empty, so that updates stay in their page. The fill factor then goes back, because a page
-- with less room than it asks for is pruned at every update, where these need it once in a hundred.
insert into counters select generate_series(10000, 50000), 0;
alter table counters reset (fillfactor);

-- The top and latest tables. Each holds exactly the photos whose sort key is at most its floor, and perhaps
-- some up to `filling_to`, which runs ahead of the floor during a refill. The key {1,0,0} ends every list.
create table lists (
  name text primary key,
  capacity integer not null check (capacity > 0),
  size integer not null default 0,
  floor bigint[] not null default '{1,0,0}',
  filling_to bigint[] not null default '{1,0,0}',
  refill bigint not null default 0,
  check (floor <= filling_to)
) with (fillfactor = 20, autovacuum_vacuum_scale_factor = 0);
insert into lists (name, capacity) values ('top', 20000), ('latest', 1000);

create table list_entries (
  photo bigint not null,
  previous_rating integer,
  key bigint[] not null,
  list text collate "C" not null,
  primary key (photo, list)
) with (autovacuum_vacuum_scale_factor = 0.05);
-- Partial, so that only a query that repeats the predicate can use it: a look-up by photo never does.
create index list_entries_in_order on list_entries (list, key) where photo <> 0;

-- The tag directory: how many photos that are not hidden have each tag.
create table tags (
  tag text collate "C" primary key,
  photos bigint not null
) with (autovacuum_vacuum_scale_factor = 0.05);
create index tags_by_size on tags ((-photos), tag) where photos > 0;

-- A reopened contest keeps its row, with no closing time, so that the shards hear of it.
create table contests (
  tag text collate "C" primary key,
  closes_at timestamptz,
  rules_version bigint not null
);
create index contests_by_version on contests (rules_version);

-- Everything that happened, in one order, a batch to a row, with no gaps. The newest row is never trimmed.
-- Readers count records, not batches: this one holds the `records` that end at `last_position`.
create table feed (
  batch bigint primary key,
  token bigint not null,
  previous_token bigint not null,
  last_position bigint not null,
  at timestamptz not null default clock_timestamp(),
  source_position bigint,
  source integer,
  records integer not null,
  kind text not null check (kind in ('changes', 'repair', 'topology', 'message')),
  body text not null
) with (vacuum_truncate = off, toast.vacuum_truncate = off, toast_tuple_target = 8160);
create index feed_by_position on feed (last_position) where records > 0;
insert into feed (batch, token, previous_token, last_position, records, kind, body) values (0, 0, 0, 0, 0, 'topology', '');

-- lz4 shrinks the feed several times over at little cost. The built-in method is too slow for the relay.
do $$
begin
  alter table feed alter body set compression lz4;
exception when feature_not_supported then
  alter table feed alter body set storage external;
end $$;

-- A change record, unpacked. `weight` is how many photos it counts for.
create type rating_command as (
  kind text,
  photo bigint,
  added_ms bigint,
  hidden boolean,
  rating integer,
  old_rating integer,
  previous_rating integer,
  weight bigint,
  tags jsonb,
  old_tags jsonb
);
