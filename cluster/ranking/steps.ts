/** Long work, which yields wherever requests may be served before it goes on. */
export type Steps<Result = void> = Generator<void, Result>;

/** Rows to a step. Even with a cache miss for each, that takes under a millisecond. */
const rowsPerStep = 4096;

/** Calls `work` for one span of the numbers below `count` after another. */
export function* inSpans(count: number, work: (start: number, end: number) => void): Steps {
  for (let start = 0; start < count; start += rowsPerStep) {
    work(start, Math.min(start + rowsPerStep, count));
    yield;
  }
}
