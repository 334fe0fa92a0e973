/** Bounds on a row's own figure, on its ratio to the peer's, or on its ratio to the limit. */
export type Bounds = Partial<
  Record<'value' | 'ofPeer' | 'ofLimit', { atLeast: number } | { atMost: number }>
>;

export interface Row {
  readonly work: string;
  readonly unit: '/s' | 's' | 'ms' | 'µs' | 'B' | 'MB';
  /** What stands in the limit's column. */
  readonly limit?: string;
  readonly target?: Bounds;
  readonly stretch?: Bounds;
}

const timesPeer = (atLeast: number): Bounds => ({ ofPeer: { atLeast } });
const ofLimit = (atLeast: number): Bounds => ({ ofLimit: { atLeast } });
const withinLimit = (atMost: number): Bounds => ({ ofLimit: { atMost } });
const under = (atMost: number): Bounds => ({ value: { atMost } });

const level = (what: string): Row => ({
  work: `${what}, late in the long run`,
  unit: 'MB',
  limit: 'early in it',
  target: withinLimit(1.25),
});

/** Every row of the table. The targets are for 1,000,000 photos on two shards. */
export const rows = {
  rank: {
    work: 'Rank of a photo, pipelined 16 deep',
    unit: '/s',
    limit: 'an empty route',
    target: { ...timesPeer(3), ...ofLimit(0.85) },
    stretch: { ...timesPeer(3.5), ...ofLimit(0.9) },
  },
  hundredRanks: {
    work: '100 ranks a call',
    unit: '/s',
    limit: 'an empty route',
    target: timesPeer(4),
    stretch: timesPeer(5),
  },
  viewMemory: { work: "The view's memory a photo, beyond its fixed part", unit: 'B', target: under(4) },
  proxyMemory: { work: "A proxy's peak memory", unit: 'MB', stretch: under(300) },
  proxyReady: { work: "A proxy's time to ready", unit: 's', stretch: under(2) },
  proxyWarm: { work: "A proxy's time to load every rating", unit: 's' },
  rankAtSize: { work: 'Rank of a photo, pipelined, at this size', unit: '/s', limit: 'an empty route' },
  hundredRanksAtSize: { work: '100 ranks a call, at this size', unit: '/s' },
  votesAtSize: { work: 'Votes on photos with three tags, at this size', unit: '/s' },
  taggedProxyCpu: { work: 'CPU for such a vote: proxy and its worker', unit: 'µs' },
  taggedShardCpu: { work: 'CPU for such a vote: shards', unit: 'µs' },
  taggedIndexCpu: { work: 'CPU for such a vote: index', unit: 'µs' },
  logged: { work: "The shards' WAL for such a vote", unit: 'B' },
  read: { work: "Read into the shards' buffers for such a vote", unit: 'B' },

  spreadVotes: {
    work: 'Votes on all photos, 128 clients',
    unit: '/s',
    target: timesPeer(3),
    stretch: timesPeer(4),
  },
  hotVotes: {
    work: 'Votes on one photo, 128 clients',
    unit: '/s',
    limit: 'an empty route',
    target: timesPeer(8),
    stretch: timesPeer(10),
  },
  loneVotes: { work: 'Votes from one client', unit: '/s', target: timesPeer(1) },
  proxyCpu: { work: 'CPU a vote: proxy and its worker', unit: 'µs' },
  shardCpu: { work: 'CPU a vote: shards', unit: 'µs' },
  indexCpu: { work: 'CPU a vote: index', unit: 'µs' },
  propagation: { work: 'Vote to another proxy at half load, p99', unit: 'ms', target: under(100) },
  propagationOnRedis: { work: 'The same through Redis', unit: 'ms', target: under(100) },

  around: { work: '20 around a photo', unit: '/s', target: timesPeer(1) },
  aroundInTie: { work: '20 around a photo in the huge tie', unit: '/s', target: timesPeer(1) },
  shallowPage: { work: 'Cursor page of 20, 5% down', unit: '/s', target: timesPeer(1) },
  pageInTie: { work: 'Cursor page of 20 in the huge tie', unit: '/s', target: timesPeer(1) },
  deepPage: { work: 'Cursor page of 20, 90% down', unit: '/s', target: timesPeer(1) },
  slowestPage: {
    work: 'The slowest of those three depths',
    unit: '/s',
    limit: 'the fastest',
    target: ofLimit(0.8),
  },
  offsetInTie: { work: 'An offset into the huge tie, median', unit: 'ms', target: under(250) },
  tagRank: { work: 'Rank in a popular tag, pipelined 16 deep', unit: '/s', target: timesPeer(2) },
  top: { work: 'Top 100 with details, while votes flow', unit: '/s', target: timesPeer(3) },
  tagTop: { work: 'The same in a popular tag', unit: '/s', target: timesPeer(3) },
  taggedVotes: {
    work: 'Votes on photos with three tags',
    unit: '/s',
    target: timesPeer(2),
    stretch: timesPeer(2.5),
  },

  taskBatches: { work: 'Tasks done, 100 a call (peer: pg-boss)', unit: '/s', target: timesPeer(3) },
  singleTasks: { work: 'Tasks done, one a call, 64 workers', unit: '/s', target: timesPeer(2) },
  claimLatency: { work: 'Enqueue to a waiting claim, median', unit: 'ms', target: under(20) },
  readerLatency: { work: 'Vote to a waiting reader, median', unit: 'ms', target: under(20) },
  readerSpeed: { work: "One reader's records", unit: '/s', limit: 'the peak vote rate', target: ofLimit(5) },
  rebuild: { work: 'Rebuilding the counters', unit: 's', limit: 'a bare GROUP BY', target: withinLimit(3) },
  votesInVerify: { work: 'Votes during verify', unit: '/s', limit: 'the usual rate', target: ofLimit(0.5) },

  indexQueries: {
    work: 'Index transactions, 8 proxies on Redis',
    unit: '/s',
    limit: 'one proxy',
    target: withinLimit(1.5),
  },
  indexQueriesOneWorker: {
    work: 'The same, 7 of them with --no-worker',
    unit: '/s',
    limit: 'one proxy',
    target: withinLimit(1.5),
  },

  import: { work: 'Votes imported', unit: '/s', limit: 'a bare COPY in', target: ofLimit(0.5) },
  importMemory: { work: "The import's peak memory", unit: 'MB', target: under(300) },
  votesInImport: { work: 'Live votes during the import, p99', unit: 'ms', target: under(100) },
  export: { work: 'Rows exported', unit: '/s', limit: 'a bare COPY out', target: ofLimit(0.5) },

  move: {
    work: 'Adding a shard under full load',
    unit: 's',
    limit: 'a bare COPY, unloaded',
    target: withinLimit(3),
  },
  votesInMove: { work: 'Votes during the move', unit: '/s', limit: 'the usual rate', target: ofLimit(0.5) },
  writePause: { work: 'Longest pause of a write to moving slots, at most', unit: 'ms', target: under(100) },
  readPause: { work: 'Longest pause of a read of them', unit: 'ms', target: under(0) },
  longestVoteInMove: { work: 'Longest vote meanwhile, on any slot', unit: 'ms', limit: 'the usual longest' },
  longestReadInMove: { work: 'Longest read meanwhile, on any slot', unit: 'ms', limit: 'the usual longest' },

  soakRate: { work: 'Votes in the long run', unit: '/s' },
  soakMemory: level("A proxy's memory"),
  soakOutbox: level('The outboxes'),
  soakTop: level('The top and latest tables'),
  soakCounters: level('The counters'),
  votesInSnapshot: { work: 'Votes while a snapshot is held', unit: '/s', limit: 'those sent' },
  votesAfterSnapshot: { work: 'Peak votes after it', unit: '/s', limit: 'before it', target: ofLimit(0.8) },
} as const satisfies Record<string, Row>;

/** A row of the table, or a plain time that has no target, under its own description. */
export type RowName = keyof typeof rows | `ms: ${string}`;

export function rowNamed(name: RowName): Row {
  return name in rows ? rows[name as keyof typeof rows] : { work: name.slice('ms: '.length), unit: 'ms' };
}
