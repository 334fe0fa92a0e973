-- A photo id is its slot × 2³² + its serial number, so a range of slots is a range of ids.
-- Ratings and scores are whole ten-thousandths of a star. Times that sort are milliseconds since 1970.
--
-- An index with a predicate that is always true is partial on purpose. Only a query that repeats the
-- predicate can use it, so the planner never mistakes it for a way to look a row up by its key.

-- ## This shard

create table identity (
  only_row boolean primary key default true check (only_row),
  cluster_id uuid not null,
  shard_id integer not null,
  name text not null
);

-- The cluster's settings, copied from the index database.
create table rules (
  only_row boolean primary key default true check (only_row),
  version bigint not null default 0,
  settings jsonb not null default '{}',
  prior_rating integer not null default 30000 check (prior_rating between 10000 and 50000),
  prior_votes integer not null default 0 check (prior_votes >= 0)
);
insert into rules default values;

create table contests (
  tag text collate "C" primary key,
  closes_at timestamptz not null
);
create index contests_by_time on contests (closes_at);

create table owned_slots (
  slots int4range not null check (slots <@ int4range(0, 65536) and not isempty(slots)),
  epoch bigint not null,
  -- A fenced range is read as usual, and takes no writes.
  fenced boolean not null default false,
  -- The last feed batch that the tag boards in this range have taken in.
  board_batch bigint not null default 0,
  board_token bigint not null default 0,
  exclude using gist (slots with &&)
) with (fillfactor = 20, autovacuum_vacuum_scale_factor = 0);

-- The highest call number seen from each process that has ever given up on a call.
create table callers (
  id uuid primary key,
  call bigint not null,
  seen_at timestamptz not null default now()
);

-- One row for each write call that changed something, in commit order, with no gaps.
-- The newest row is never trimmed: it is the head.
create table outbox (
  position bigint primary key,
  token bigint not null,
  at timestamptz not null default now(),
  size integer not null,
  changes json not null
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = off,
  toast.vacuum_truncate = off, toast_tuple_target = 8160);
-- A row is read once and trimmed soon after, so compressing it is wasted work.
alter table outbox alter changes set storage external;
insert into outbox (position, token, size, changes) values (0, 0, 0, '[]');

-- Rises by about one for each vote, so that a console can draw the vote rate. It is no part of any answer.
create sequence votes_cast minvalue 0 start 0;
select nextval('votes_cast');

-- ## Rows that move with their slot

create table serials (
  slot integer primary key,
  last_serial integer not null
) with (fillfactor = 80);

-- What an app says about a photo.
create table photos (
  id bigint primary key,
  added_ms bigint not null,
  hidden boolean not null default false,
  user_name text collate "C" not null,
  key text collate "C",
  tags text[] collate "C" not null default '{}',
  title text,
  url text,
  meta jsonb not null default '{}'
);
create unique index photos_by_key on photos (key, user_name) where key is not null;
create index photos_by_user on photos (user_name, added_ms, id) where id <> 0;
create index photos_by_time on photos (added_ms, id) where not hidden;

-- What the votes say about it. This is apart from the photo so that a vote rewrites one narrow row and two
-- index entries. `score_sum` and `votes` include the base; `added_ms` and `hidden` are copies.
create table tallies (
  photo bigint primary key,
  added_ms bigint not null,
  score_sum bigint not null,
  votes integer not null,
  stars_1 integer not null default 0,
  stars_2 integer not null default 0,
  stars_3 integer not null default 0,
  stars_4 integer not null default 0,
  stars_5 integer not null default 0,
  base_votes integer not null default 0 check (base_votes >= 0),
  base_rating integer,
  rating integer check (rating between 10000 and 50000),
  previous_rating integer,
  -- Negated, so that the whole sort key runs one way and a cursor is a single row comparison.
  sort_rating integer generated always as (case when not hidden then -rating end) stored,
  hidden boolean not null default false
) with (fillfactor = 90, autovacuum_vacuum_scale_factor = 0.1);
create index tallies_by_rank on tallies (sort_rating, added_ms, photo) where sort_rating < 0;

create table votes (
  photo bigint not null,
  at_ms bigint not null,
  score integer not null check (score between 10000 and 50000),
  imported boolean not null default false,
  voter text collate "C" not null,
  primary key (photo, voter)
);
create index votes_by_voter on votes (voter, at_ms, photo) where score > 0;

-- Deleted photos that had too many votes to delete at once. A worker sweeps those up in pieces.
create table deleted_photos (
  photo bigint primary key
);

-- The photos of each tag that are not hidden, in the slot of the tag.
create table tag_entries (
  photo bigint not null,
  added_ms bigint not null,
  slot integer not null,
  sort_rating integer check (sort_rating between -50000 and -10000),
  tag text collate "C" not null,
  primary key (slot, tag, photo)
) with (fillfactor = 90, autovacuum_vacuum_scale_factor = 0.1);
create index tag_entries_by_rank on tag_entries (tag, sort_rating, added_ms, photo) where sort_rating < 0;
create index tag_entries_by_time on tag_entries (tag, added_ms, photo) where added_ms > -1e15::bigint;

create table tag_counters (
  slot integer not null,
  rating integer not null,
  photos integer not null,
  tag text collate "C" not null,
  primary key (slot, tag, rating)
) with (fillfactor = 70, autovacuum_vacuum_scale_factor = 0.1);

-- ## Types

-- What a write adds to one photo's tally.
create type tally_delta as (
  photo bigint,
  score_sum bigint,
  votes integer,
  stars_1 integer,
  stars_2 integer,
  stars_3 integer,
  stars_4 integer,
  stars_5 integer
);
