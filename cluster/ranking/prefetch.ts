const kept = new Int32Array(1);

/**
 * Takes a number that was read only to bring its neighbours into the processor's cache, and keeps the compiler from dropping
 * that read. The cache misses of a short loop overlap, where those of a long one come one after another.
 */
export function prefetch(read: number): void {
  kept[0] = read;
}
