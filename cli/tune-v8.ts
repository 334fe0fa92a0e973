import { executionAsyncResource } from 'node:async_hooks';
import { setFlagsFromString } from 'node:v8';

const kept: object[] = [];

/**
 * Keeps one of `process.nextTick`'s queue entries alive. An idle process has none, so V8 collects their hidden class
 * and from then on builds every entry the slow way. That takes a fifth off the rate of ranks, until a restart.
 */
export function keepTicksFast(): void {
  process.nextTick(() => kept.push(executionAsyncResource()));
}

/** Left alone, V8 lets the heap grow to four times what is in use. Twice keeps a proxy or an import under 300 MB. */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=100');
}
