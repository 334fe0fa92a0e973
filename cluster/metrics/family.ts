import type { Metric, Registry } from 'prom-client';
import { Distribution } from './distribution.ts';

export type Labels = Readonly<Record<string, string | number>>;

/** One series. A value that is not known is left out, and so is a distribution that is still empty. */
export type Sample = readonly [Labels, number | boolean | Distribution | null | undefined];

/** Registers `rankshard_NAME`, whose series are read from wherever they are kept, at each scrape. */
export function addFamily(
  registry: Registry,
  type: 'counter' | 'gauge' | 'histogram',
  shortName: string,
  help: string,
  read: () => readonly Sample[] | Promise<readonly Sample[]>,
): void {
  const name = `rankshard_${shortName}`;
  const get = async () => ({
    name,
    help,
    type,
    values: (await read()).flatMap((each) => linesOf(name, each)),
  });
  // The library's own classes keep their values themselves. A registry needs only these two members.
  registry.registerMetric({ name, get } as unknown as Metric);
}

function linesOf(name: string, [labels, value]: Sample): object[] {
  if (value === null || value === undefined) return [];
  if (!(value instanceof Distribution)) return [{ labels, value: Number(value) }];
  let count = 0;
  const buckets = Array.from(value.counts, (inBucket, index) => {
    count += inBucket;
    return {
      metricName: `${name}_bucket`,
      labels: { ...labels, le: value.bounds[index] ?? '+Inf' },
      value: count,
    };
  });
  if (count === 0) return [];
  return [
    ...buckets,
    { metricName: `${name}_sum`, labels, value: value.sum },
    { metricName: `${name}_count`, labels, value: count },
  ];
}
