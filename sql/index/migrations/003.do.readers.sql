-- Apps' named readers. Each has acknowledged the feed through `position`.
create table readers (
  position bigint not null,
  -- The batch that this checkpoint was made against. If the feed holds another there, it was rewound.
  batch bigint not null,
  token bigint not null,
  -- Set when the feed is known to have lost records, though this table was restored along with it.
  rewound boolean not null default false,
  created_at timestamptz not null default now(),
  acked_at timestamptz,
  name text collate "C" primary key
) with (fillfactor = 20, autovacuum_vacuum_scale_factor = 0);

-- The keys of the messages that are still in the feed.
create table message_keys (
  position bigint primary key,
  key text collate "C" not null unique
);

-- Each trim steps over the rows that earlier ones deleted, until those are vacuumed.
alter table feed set (autovacuum_vacuum_scale_factor = 0.02);
