/** How a fuzz runs: briefly and the same each time, unless FUZZ_SEED and FUZZ_RUNS say otherwise. */
export function fuzzing(runs: number) {
  return { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? runs) };
}
