/**
 * Runs `work` on each item, a few at a time. After a failure it starts no more, and `work` sees the signal.
 * It throws only when all have stopped, so that nothing goes on behind the caller's back.
 */
export async function inParallel<Item>(
  items: readonly Item[],
  width: number,
  work: (item: Item, failed: AbortSignal) => Promise<void>,
): Promise<void> {
  const failure = new AbortController();
  const waiting = items.values();
  const lane = async (): Promise<void> => {
    for (const item of waiting) {
      if (!failure.signal.aborted) await work(item, failure.signal).catch((error) => failure.abort(error));
    }
  };
  await Promise.all(Array.from({ length: width }, lane));
  failure.signal.throwIfAborted();
}
