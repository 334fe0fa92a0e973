/** Bounds on a row's own figure, on its ratio to the peer's, or on its ratio to the limit. */
export type Bounds = Partial<
  Record<'value' | 'ofPeer' | 'ofLimit', { atLeast: number } | { atMost: number }>
>;

export interface Row {
  readonly work: string;
  readonly unit: '/s' | 's' | 'ms' | 'µs' | 'B' | 'MB' | 'times';
  /** What stands in the limit's column. */
  readonly limit?: string;
  readonly target?: Bounds;
}

const timesPeer = (atLeast: number): Bounds => ({ ofPeer: { atLeast } });
const withinPeer = (atMost: number): Bounds => ({ ofPeer: { atMost } });
const ofLimit = (atLeast: number): Bounds => ({ ofLimit: { atLeast } });
const withinLimit = (atMost: number): Bounds => ({ ofLimit: { atMost } });
const under = (atMost: number): Bounds => ({ value: { atMost } });

const level = (what: string): Row => ({
  work: `${what}, late in the long run`,
  unit: 'MB',
  limit: 'early in it',
  target: withinLimit(1.25),
});

const versusPeer = (work: string, times: number): Row => ({ work, unit: '/s', target: timesPeer(times) });
const versusGlobal = (work: string): Row => ({
  work,
  unit: '/s',
  limit: 'the global board',
  target: ofLimit(0.8),
});
const besideCostly = (work: string): Row => ({
  work: `${work}, while one key sends the costliest queries`,
  unit: '/s',
  limit: 'the usual rate',
  target: ofLimit(0.5),
});

/** An app's calls, through the client. */
const appRows = {
  ranks64: versusPeer('Ranks, 64 callers', 3),
  ranks512: versusPeer('Ranks, 512 callers', 4),
  loneRank: versusPeer('One rank at a time', 0.9),
  tagPage: versusPeer('A page of 20 with details in one of 499 tags, while votes flow', 2.5),
  briefPage: versusPeer("The same page, brief, beside the peer's with details", 2.5),
  around: versusPeer('20 around a random photo, with details', 1),
  briefAround: versusPeer("The same window, brief, beside the peer's with details", 2.5),
  votes128: versusPeer('Votes, 128 callers', 4),
  votes1024: versusPeer('Votes, 1,024 callers', 6),
  hotVotes: versusPeer('Votes on one photo, 128 callers', 12),
  loneVote: versusPeer('One vote at a time', 0.5),
  pageAfterWindows: versusPeer("A tag's page after many random windows", 2.5),
  aroundOnceRead: versusPeer('20 around a random photo once all have been read', 1.5),
};

export type AppRow = keyof typeof appRows;

/** Each of those has an embedded row too. It has the same target, unless one is given here. */
const embeddedTargets: Partial<Record<AppRow, Bounds>> = {
  ranks64: timesPeer(8),
  ranks512: timesPeer(8),
  loneRank: timesPeer(30),
  loneVote: timesPeer(0.8),
  pageAfterWindows: timesPeer(3),
  aroundOnceRead: timesPeer(2.5),
};

/** Every row of the table. The targets are for 1,000,000 photos on two shards, unless their suite says otherwise. */
const rows = {
  ...appRows,

  slowVoteWait: {
    work: 'Four proxies, 4 ms flush: median wait at 500 votes a second',
    unit: 'ms',
    target: withinPeer(2),
  },
  slowVotes16: versusPeer('Four proxies, 4 ms flush: votes, 16 callers', 0.6),
  slowVotes512: versusPeer('Four proxies, 4 ms flush: votes, 512 callers', 2),

  safePage: versusPeer("A tag's page, less six tags and ten users", 3),
  twoTags: versusPeer('A page of two tags', 8),
  followed: versusPeer('The newest of 200 users', 2),
  dateRange: versusPeer('A date range with minVotes', 1.5),
  filteredRank: versusPeer('A rank in a tag, less two tags', 10),
  votesBesideCostly: besideCostly('Votes'),
  voteTailBesideCostly: { work: '… a vote meanwhile, p99', unit: 'ms', target: under(50) },
  pagesBesideCostly: besideCostly('Pages'),
  pageTailBesideCostly: { work: '… a page meanwhile, p99', unit: 'ms', target: under(50) },
  manyTags: {
    work: 'Votes on photos with 100 tags',
    unit: '/s',
    limit: 'those with three',
    target: ofLimit(0.5),
  },
  viewMemory: {
    work: "A proxy's view, before tags and documents",
    unit: 'MB',
    limit: '64 B a photo and 32 a user',
    target: withinLimit(1),
  },
  proxyMemory: { work: "… the whole process's peak", unit: 'MB' },
  slowestFirstRead: {
    work: 'The slowest first read, apart from the fetch of tags',
    unit: 'ms',
    target: under(500),
  },

  httpRank: { work: 'Plain HTTP: one rank', unit: '/s', limit: 'an empty route', target: ofLimit(0.9) },
  httpHundredLean: versusPeer('Plain HTTP: 100 ranks, beside a peer that gives no ties', 3),
  httpHundred: { work: 'Plain HTTP: 100 ranks, beside a peer with the same reply', unit: '/s' },
  httpVotes: versusPeer('Plain HTTP: votes, 128 connections', 3),

  contestVotes: {
    work: "A contest's own votes, 128 callers",
    unit: '/s',
    limit: 'ordinary votes',
    target: ofLimit(0.9),
  },
  contestResults: { work: 'From the close to the results of 100,000 entries', unit: 's', target: under(2) },

  hotRank: versusGlobal('Ranks by hot'),
  tagBoardRank: versusGlobal('Ranks in the largest tag'),
  combinedRank: versusGlobal('Ranks by hot with tag, since and minVotes'),
  hotPage: versusGlobal('Pages by hot'),
  tagBoardPage: versusGlobal('Pages of the largest tag'),
  combinedPage: versusGlobal('Pages by hot with tag, since and minVotes'),
  userRank: versusGlobal("Photographers' ranks"),
  userPage: versusGlobal('A page of photographers'),

  startToVote: { work: "From a proxy's start to its first vote", unit: 's', target: under(2) },
  startToLists: {
    work: "From a proxy's start to every list",
    unit: 's',
    limit: '1.5 s for each million photos, and 10 s at most',
    target: withinLimit(1),
  },
  proxyCpu: { work: 'CPU for a vote: the proxy and its worker', unit: 'µs' },
  shardCpu: { work: 'CPU for a vote: the shards', unit: 'µs' },
  indexCpu: { work: 'CPU for a vote: the index database', unit: 'µs' },
  logged: { work: "The shards' WAL for a vote", unit: 'B' },
  read: { work: "Read into the shards' buffers for a vote", unit: 'B' },

  ranksAtSize: versusPeer('Ranks, 64 callers, at this size', 3),
  votesAtSize: versusPeer('Votes, 128 callers, at this size', 4),
  memoryAtSize: { work: 'A proxy that has served 499 tags', unit: 'MB', target: withinPeer(0.25) },
  verifyAtSize: { work: 'rankshard verify, while votes flow', unit: 's', target: under(40) },
  votesInVerify: { work: 'Votes during verify', unit: '/s', limit: 'the usual rate', target: ofLimit(0.5) },
  rebuildAtSize: { work: 'rankshard rebuild, while votes flow', unit: 's', target: under(60) },
  waitInRebuild: { work: '… the longest wait of a page or a vote meanwhile', unit: 'ms', target: under(500) },
  smallContest: { work: 'From the close of a small contest to its results', unit: 's', target: under(0.5) },
  priorAtSize: { work: 'rankshard config set prior.votes, while votes flow', unit: 's', target: under(120) },
  waitInUpgrade: { work: 'The longest wait of a page or a vote in migrate', unit: 'ms', target: under(500) },

  steadyVotes: versusPeer('Steady state: votes at the peak, 128 callers', 3),
  steadyVoteMedian: { work: "At half of the peer's peak: a vote, median", unit: 'ms' },
  steadyVoteTail: { work: '… p99', unit: 'ms', target: withinPeer(1) },
  steadyRankMedian: { work: '… a rank, median', unit: 'ms' },
  steadyRankTail: { work: '… p99', unit: 'ms', target: withinPeer(1) },
  steadyPageMedian: { work: '… a page, median', unit: 'ms' },
  steadyPageTail: { work: '… p99', unit: 'ms', target: withinPeer(1) },
  steadyCheckpoints: { work: 'Checkpoints meanwhile, on one server', unit: 'times' },
  steadyVacuums: { work: 'Autovacuums of its votes', unit: 'times' },

  propagation: { work: 'Vote to another proxy at half load, p99', unit: 'ms', target: under(100) },

  import: { work: 'Votes imported', unit: '/s', limit: 'a bare COPY in', target: ofLimit(0.5) },
  importMemory: { work: "The import's peak memory", unit: 'MB', target: under(300) },
  votesInImport: { work: 'Live votes during the import, p99', unit: 'ms', target: under(100) },
  importPhotos: {
    work: 'Photos with eight tags imported',
    unit: '/s',
    limit: 'COPY, then indexes',
    target: ofLimit(0.33),
  },
  votesInPhotoImport: { work: 'Live votes during that import, p99', unit: 'ms', target: under(100) },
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

  mergeTag: { work: 'Merging a tag that every photo has, under votes', unit: 's', target: under(120) },
  voteInMerge: { work: 'A vote during the merge, p99', unit: 'ms' },

  soakRate: { work: 'Votes in the long run', unit: '/s' },
  soakMemory: level("A proxy's memory"),
  soakOutbox: level('The outboxes'),
  soakTop: level('The top and latest tables'),
  soakCounters: level('The counters'),
} as const satisfies Record<string, Row>;

/** A row of the table, or a plain time that has no target, under its own description. One taken `again` is beside its first, and a `cold` one has no target. */
export type RowName =
  | keyof typeof rows
  | `cold: ${keyof typeof rows}`
  | `embedded: ${AppRow}`
  | `ms: ${string}`
  | `again: ${string}`;

export function rowNamed(name: RowName): Row {
  if (name in rows) return rows[name as keyof typeof rows];
  if (name.startsWith('ms: ')) return { work: name.slice('ms: '.length), unit: 'ms' };
  if (name.startsWith('again: '))
    return { work: name.slice('again: '.length), unit: 'ms', limit: 'the first call' };
  if (name.startsWith('cold: ')) {
    const { work, unit } = rowNamed(name.slice('cold: '.length) as RowName);
    return { work: `In a proxy's first minute: ${work}`, unit };
  }
  const appRow = name.slice('embedded: '.length) as AppRow;
  const row = appRows[appRow];
  return { ...row, work: `Embedded: ${row.work}`, target: embeddedTargets[appRow] ?? row.target };
}
