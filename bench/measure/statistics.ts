/** The smallest sample that at least `percent` of the samples do not exceed. */
export function percentile(samples: readonly number[], percent: number): number {
  return sorted(samples)[Math.ceil((samples.length * percent) / 100) - 1]!;
}

export function median(samples: readonly number[]): number {
  const values = sorted(samples);
  const middle = (values.length - 1) / 2;
  return (values[Math.floor(middle)]! + values[Math.ceil(middle)]!) / 2;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function sorted(samples: readonly number[]): number[] {
  if (samples.length === 0) throw new Error('Nothing was measured. Pass more --seconds.');
  return samples.toSorted((a, b) => a - b);
}
