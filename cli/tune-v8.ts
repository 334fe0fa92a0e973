import { executionAsyncResource } from 'node:async_hooks';
import { IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import { setFlagsFromString } from 'node:v8';

/** V8 settles how many fields a class's objects hold when it has made this many. */
const objectsToSettle = 7;

const kept: object[] = [];

/**
 * An idle process has no response and no `process.nextTick` entry, so V8 may collect their hidden classes. It then
 * builds every later entry the slow way and, if it has not settled their fields yet, makes every response a
 * dictionary. Either takes a fifth or more off the rate of ranks, until a restart. So some of each are kept alive.
 */
export function keepRequestsFast(): void {
  process.nextTick(() => kept.push(executionAsyncResource()));
  const request = new IncomingMessage(new Socket());
  kept.push(...Array.from({ length: objectsToSettle }, () => new ServerResponse(request)));
}

/** Left alone, V8 lets the heap grow to four times what is in use. Twice keeps a proxy or an import under 300 MB. */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=100');
}
