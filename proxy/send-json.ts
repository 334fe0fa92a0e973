import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { FastifyReply } from 'fastify';

/** Sends JSON that is already written. It skips the serializer, which would be a large reply's main cost. */
export function sendJson(reply: FastifyReply, json: string | Readable): never {
  return reply.type('application/json; charset=utf-8').send(json) as never;
}

/**
 * `sendJson`, once the other requests that have arrived are answered too. A write to a socket may have to wake the
 * process at its other end, which takes a third of the time to serve a page. Replies that leave together wake it once.
 */
export async function sendJsonWithOthers(reply: FastifyReply, json: string): Promise<never> {
  await nextTurn();
  return sendJson(reply, json);
}
