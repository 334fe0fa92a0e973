import { options } from '../options.ts';
import { median } from './statistics.ts';

/** One row's figures. A ratio is the median of the rounds' ratios, so it may differ from that of the medians. */
export interface Figures {
  readonly value: number;
  readonly peer?: number;
  readonly ofPeer?: number;
  readonly limit?: number;
  readonly ofLimit?: number;
}

/** Runs for about this many seconds, and returns what it measured. */
export type Trial = (seconds: number) => Promise<number>;

export interface Trials {
  readonly value: Trial;
  readonly peer?: Trial;
  readonly limit?: Trial;
}

/** Warms up every trial, then runs them in turn for several rounds, reversing the order each time. */
export async function inRounds(trials: Trials): Promise<Figures> {
  const samples: Record<keyof Trials, number[]> = { value: [], peer: [], limit: [] };
  const order = Object.entries(trials) as [keyof Trials, Trial][];
  for (const [, trial] of order) await trial(options.warmUp);
  for (let round = 0; round < options.rounds; round++) {
    for (const [name, trial] of order) samples[name].push(await trial(options.seconds));
    order.reverse();
  }
  const { value, peer, limit } = samples;
  const ratioTo = (others: number[]) => median(others.map((other, round) => value[round]! / other));
  return {
    value: median(value),
    ...(trials.peer && { peer: median(peer), ofPeer: ratioTo(peer) }),
    ...(trials.limit && { limit: median(limit), ofLimit: ratioTo(limit) }),
  };
}

/** The figures of work that is measured once. */
export function beside(value: number, limit: number): Figures {
  return { value, limit, ofLimit: value / limit };
}
