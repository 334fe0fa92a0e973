/** Every limit on what a caller may send. Text lengths count Unicode code points. */
export const limits = {
  /** A request's URL and headers. */
  headBytes: 32 * 1024,
  bodyBytes: 1024 * 1024,
  /** How long a request may take to arrive. */
  arrivalMs: 30_000,
  connections: 20_000,
  /** On one proxy: the requests that it is reading or working on, and the replies that it is making or sending. */
  requestBytesInFlight: 8 * 1024 * 1024,
  replyBytesInFlight: 96 * 1024 * 1024,
  /** Requests that wait for room before their bodies are read. */
  waitingBodies: 1000,
  /** On one proxy: the requests that are pipelined behind an unanswered one. */
  pipelinedBytes: 64 * 1024 * 1024,
  jsonDepth: 32,
  batchItems: 1000,
  pageItems: 1000,
  /** In a batch of pages: the sum of their limits. */
  batchPageItems: 5000,
  /** The tags and users that one query names. */
  queryNames: 5000,
  /** Users, voters and keys. */
  nameLength: 256,
  titleLength: 1000,
  urlLength: 2048,
  metaBytes: 16 * 1024,
  tagLength: 100,
  tagsPerPhoto: 250,
  baseVotes: 1_000_000_000,
  histogramBuckets: 1000,
  chartPlaces: 1000,
  /** A task's content or result, a feed message, or a chart's query. */
  contentBytes: 64 * 1024,
  leaseSeconds: 86_400,
  taskAttempts: 1000,
  waitSeconds: 60,
  /** On one proxy: this many for tasks, and as many for the feed. */
  waitingPolls: 1000,
  /** Items that may wait for one kind of call to one database, and for how long. */
  queuedItems: 20_000,
  queuedMs: 5000,
  /** What one proxy may spend on tag sets, boards and documents: this much, and this much more for each photo. */
  cacheBytes: 384 * 1024 * 1024,
  cacheBytesPerPhoto: 32,
  shardWeight: 1_000_000,
  /** One row of an imported file. */
  lineBytes: 256 * 1024,
  /** The serial numbers that an import's ids may leave unused, each of which costs every proxy two bytes. */
  skippedSerials: 10_000_000,
  skippedSerialsPerRow: 10,
} as const;

/** Longer than load balancers keep an idle connection (up to 600 s), so that none reuses one as the proxy closes it. */
export const defaultKeepAliveSeconds = 620;

/** The largest budget that a proxy's caches may be given. */
export const maxCacheMb = 8192;
