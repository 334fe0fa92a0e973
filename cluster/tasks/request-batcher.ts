import { Batcher } from '../../core/batcher.ts';
import { limits } from '../../core/limits.ts';
import { Problem } from '../../core/problem.ts';

/**
 * A batcher of whole requests, each about `sizeOf` tasks. No request is split, so it succeeds or fails as
 * one, and no call is about more tasks than a single request may be.
 */
export function requestBatcher<Request, Result>(
  sizeOf: (request: Request) => number,
  call: (requests: Request[]) => Promise<Result[]>,
): Batcher<Request, Result> {
  return new Batcher<Request, Result>('The task queue', async (requests) => {
    const results: (Result | Problem)[] = [];
    try {
      for (const piece of piecesOf(requests, sizeOf)) results.push(...(await call(piece)));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      // The pieces before this one have committed, and their callers must hear of it.
      while (results.length < requests.length) results.push(error);
    }
    return results;
  });
}

function* piecesOf<Request>(requests: Request[], sizeOf: (request: Request) => number): Generator<Request[]> {
  let piece: Request[] = [];
  let size = 0;
  for (const request of requests) {
    if (size + sizeOf(request) > limits.batchItems && piece.length > 0) {
      yield piece;
      piece = [];
      size = 0;
    }
    piece.push(request);
    size += sizeOf(request);
  }
  yield piece;
}
