import { scramble as scrambleSigned } from '../../core/hash.ts';

/** A repeatable stream of numbers in [0, 1) for each seed: a counter, scrambled by MurmurHash3's finalizer. */
export function randomStream(seed: number): () => number {
  let state = scramble(seed);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return scramble(state) / 2 ** 32;
  };
}

/** Maps 32-bit integers one to one onto others that look random, and are not negative. */
export function scramble(value: number): number {
  return scrambleSigned(value) >>> 0;
}

export function pick<Item>(items: readonly Item[]): Item {
  return items[Math.floor(Math.random() * items.length)]!;
}
