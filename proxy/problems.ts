import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { limits } from '../core/limits.ts';
import { Problem, type ProblemDocument } from '../core/problem.ts';

/** The one error handler: every failure leaves as an RFC 9457 problem document. */
export function sendProblem(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const problem = toProblem(error);
  if (problem.code === 'internal') request.log.error({ err: error }, 'A request failed.');
  if (problem.status === 401) reply.header('WWW-Authenticate', 'Bearer');
  if (problem.status === 503 || problem.status === 429)
    reply.header('Retry-After', problem.retryAfterSeconds ?? 1);
  reply.code(problem.status).type('application/problem+json; charset=utf-8').send(JSON.stringify(problem));
}

/** One item of a batch's reply. */
export function orError<Result>(result: Result | Problem): Result | { error: ProblemDocument } {
  return result instanceof Problem ? { error: result.toJSON() } : result;
}

function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  const { statusCode = 500, message } = error as FastifyError;
  if (statusCode === 413)
    return new Problem('too_large', `The body is larger than ${limits.bodyBytes} bytes.`);
  if (statusCode === 415)
    return new Problem('unsupported_media_type', 'Send the body as Content-Type: application/json.');
  if (statusCode === 404) return new Problem('not_found', 'There is no such route.');
  if (statusCode < 500) return new Problem('invalid', message);
  return new Problem('internal', "Something went wrong. The proxy's log has the cause.");
}
