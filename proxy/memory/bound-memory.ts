import { Readable } from 'node:stream';
import type {
  FastifyReply,
  FastifyRequest,
  onRequestHookHandler,
  onSendHookHandler,
  preHandlerHookHandler,
} from 'fastify';
import { limits } from '../../core/limits.ts';
import type { Api } from '../api.ts';
import { askedToWait, isLongPoll } from '../waiting.ts';
import { Budget, type Share } from './budget.ts';
import { boundPipelined } from './pipelined.ts';
import { Scheduler } from './scheduler.ts';
import { isChunked, replyEstimate, requestBytes, streamBytes } from './sizes.ts';
import { cutStalled, sweepMs } from './stalls.ts';

declare module 'fastify' {
  interface FastifyRequest {
    requestShare: Share | null;
    replyShare: Share | null;
    /** Waits for something slow, and leaves the room for this request's reply to others meanwhile. */
    standAsideFor(wait: Promise<unknown>): Promise<void>;
  }
}

/** A request or a reply up to this size takes no share. The limit on connections is bound enough for it. */
const freeBytes = 2048;

/** A longer reply is written in pieces, so that its client's progress shows. */
const pieceBytes = 256 * 1024;

/**
 * Bounds the memory that clients can tie up. A request takes a share of one budget before its body is read, and keeps
 * it until it is answered. It takes a share of another before its handler runs, for the largest reply that it could
 * get. That one shrinks to the real reply, and is kept until the client has read it.
 */
export function boundMemory(app: Api): void {
  const scheduler = new Scheduler(app.server, () => {
    requests.serveWaiting();
    replies.serveWaiting();
  });
  const requests = new Budget(limits.requestBytesInFlight, limits.waitingBodies, scheduler);
  const replies = new Budget(limits.replyBytesInFlight, limits.queuedItems, scheduler);

  const admit: onRequestHookHandler = (request, _reply, done) => {
    const { raw } = request;
    const bytes = requestBytes(raw);
    if (bytes <= freeBytes) return done();
    request.requestShare = { socket: raw.socket, bytes, isUpToClient: () => !raw.complete };
    requests.take(request.requestShare, (refusal) => {
      if (!refusal && isChunked(raw)) shrinkOnArrival(request);
      done(refusal);
    });
  };

  /** A body of no stated size was given room for the largest. */
  function shrinkOnArrival(request: FastifyRequest): void {
    let unused: number = limits.bodyBytes;
    request.raw.on('data', (piece: Buffer) => {
      unused -= piece.length;
    });
    request.raw.once('end', () => {
      const share = request.requestShare;
      if (share && unused > 0) requests.resize(share, share.bytes - unused);
    });
  }

  function reserve(estimate: (request: FastifyRequest) => number, mayWait: boolean): preHandlerHookHandler {
    return (request, _reply, done) => {
      if (mayWait && askedToWait(request)) {
        // A long poll would hold its shares for a minute. There are few of them, and its reply counts once it is made.
        releaseRequest(request);
        return done();
      }
      const bytes = estimate(request);
      if (bytes <= freeBytes) return done();
      request.replyShare = { socket: request.socket, bytes, isUpToClient: () => false };
      replies.take(request.replyShare, done);
    };
  }

  async function standAsideFor(this: FastifyRequest, wait: Promise<unknown>): Promise<void> {
    const share = this.replyShare;
    if (share) replies.release(share);
    await wait;
    if (!share) return;
    const refusal = await new Promise((resolve) => replies.take(share, resolve));
    if (refusal) throw refusal;
  }

  const send: onSendHookHandler = (request, reply, payload, done) => {
    // The reply would keep the parsed body alive for as long as it is unread.
    if (request.requestShare !== null) request.body = undefined;
    releaseRequest(request);
    const isText = typeof payload === 'string';
    if (request.replyShare === null && isText && payload.length <= freeBytes) return done();
    const bytes = isText ? Buffer.byteLength(payload) : payload instanceof Readable ? streamBytes : 0;
    holdUntilRead(reply, payload instanceof Readable ? (request.replyShare?.bytes ?? bytes) : bytes);
    if (!isText || bytes <= pieceBytes || request.socket.destroyed) return done();
    reply.header('Content-Length', bytes);
    done(null, Readable.from(piecesOf(Buffer.from(payload))));
  };

  function releaseRequest(request: FastifyRequest): void {
    if (request.requestShare === null) return;
    requests.release(request.requestShare);
    request.requestShare = null;
  }

  function holdUntilRead({ request, raw }: FastifyReply, bytes: number): void {
    const share = request.replyShare ?? { socket: request.socket, bytes: 0, isUpToClient: () => true };
    share.isUpToClient = () => true;
    if (bytes <= freeBytes || share.socket.destroyed) {
      replies.release(share);
    } else {
      replies.resize(share, bytes);
      raw.once('close', () => replies.release(share));
    }
  }

  const sweeper = setInterval(() => {
    cutStalled(requests);
    cutStalled(replies);
    scheduler.schedule();
  }, sweepMs).unref();

  boundPipelined(app.server);
  app.decorateRequest('requestShare', null);
  app.decorateRequest('replyShare', null);
  app.decorateRequest('standAsideFor', standAsideFor);
  app.addHook('onClose', async () => clearInterval(sweeper));
  app.addHook('onRoute', (route) => {
    const estimate = replyEstimate(route);
    route.onRequest = [...[route.onRequest ?? []].flat(), admit];
    if (estimate)
      route.preHandler = [reserve(estimate, isLongPoll(route)), ...[route.preHandler ?? []].flat()];
    route.onSend = [...[route.onSend ?? []].flat(), send];
  });
}

function* piecesOf(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start += pieceBytes)
    yield bytes.subarray(start, start + pieceBytes);
}
