/** How far back the charts go. */
export const windowMs = 600_000;

/** Samples further apart than this have a gap between them: the page was hidden, or the proxy away. */
export const gapMs = 20_000;

const worst = (values) => (values.every((value) => value === null) ? null : Math.max(...values));

/** The lag and the vote rate, from the statuses that this page has seen. */
export class History {
  samples = [];
  #votesCast = new Map();

  add({ shards, view }, atMs) {
    const lags = {
      viewLagMs: view.lagMs,
      relayLagMs: worst(shards.map((shard) => shard.relayLagMs)),
      boardLagMs: worst(shards.map((shard) => shard.boardLagMs)),
    };
    const sample = {
      atMs,
      ...lags,
      lagMs: worst(Object.values(lags)),
      votesPerSecond: this.#rate(shards, atMs),
    };
    this.samples = [...this.samples.filter((old) => old.atMs > atMs - windowMs), sample];
    this.#votesCast = new Map(shards.map(({ name, votesCast }) => [name, votesCast]));
  }

  /** Counted shard by shard, so that one that joins, leaves, returns or is restored makes no spike. */
  #rate(shards, atMs) {
    const elapsedMs = atMs - this.samples.at(-1)?.atMs;
    if (!(elapsedMs > 0 && elapsedMs < gapMs)) return null;
    const gains = shards.map(({ name, votesCast }) =>
      Math.max(0, votesCast - (this.#votesCast.get(name) ?? votesCast)),
    );
    return (gains.reduce((sum, gain) => sum + gain, 0) * 1000) / elapsedMs;
  }
}
