import type { FastifyReply } from 'fastify';
import type { Api } from './api.ts';

/** For a request that may wait `seconds`: a signal that aborts when its client leaves or the proxy stops. */
export type WaitSignal = (reply: FastifyReply, seconds: number) => AbortSignal | undefined;

export function waitSignals(app: Api): WaitSignal {
  const waiting = new Map<FastifyReply, AbortController>();
  app.addHook('preClose', async () => {
    for (const [reply, controller] of waiting) {
      // A connection that is kept alive would hold up the shutdown.
      reply.header('Connection', 'close');
      controller.abort();
    }
  });

  return (reply, seconds) => {
    if (seconds === 0) return undefined;
    if (reply.raw.destroyed) return AbortSignal.abort();
    const controller = new AbortController();
    waiting.set(reply, controller);
    reply.raw.once('close', () => {
      waiting.delete(reply);
      if (!reply.raw.writableEnded) controller.abort();
    });
    return controller.signal;
  };
}
