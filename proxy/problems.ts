import { STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { limits } from '../core/limits.ts';
import { Problem, type ProblemDocument } from '../core/problem.ts';
import type { FailedItem } from '../core/schemas/common.ts';
import { isAdmin } from './keys.ts';
import type { Metrics } from './metrics.ts';

const problemType = 'application/problem+json; charset=utf-8';

/** Makes the one error handler: every failure is counted and logged, and leaves as an RFC 9457 document. */
export function problemSender(
  metrics: Metrics,
): (error: unknown, request: FastifyRequest, reply: FastifyReply) => void {
  return (error, request, reply) => {
    const problem = toProblem(error);
    metrics.failed(reply, problem, error);
    if (problem.status === 401) reply.header('WWW-Authenticate', 'Bearer');
    const retryAfter = retryAfterOf(problem);
    if (retryAfter !== undefined) reply.header('Retry-After', retryAfter);
    const document = documentOf(problem, isAdmin(request));
    reply.code(problem.status).type(problemType).send(JSON.stringify(document));
  };
}

/** Answers bytes that never became a request, and closes their connection. */
export function refuseConnection({ code }: { code: string }, socket: Socket): void {
  if (!socket.writable) return void socket.destroy();
  const [status, problem] = toRefusal(code);
  const title = STATUS_CODES[status];
  const body = JSON.stringify({ ...problem.toJSON(), title, status });
  const headers = `Content-Type: ${problemType}\r\nContent-Length: ${body.length}\r\nConnection: close`;
  socket.write(`HTTP/1.1 ${status} ${title}\r\n${headers}\r\n\r\n${body}`);
  socket.destroySoon();
}

/** One item of a batch's reply. A failure has all that a request of its own would be told in body and headers. */
export function orError<Result>(result: Result | Problem, isForAdmin = false): Result | FailedItem {
  if (!(result instanceof Problem)) return result;
  return { error: documentOf(result, isForAdmin), retryAfter: retryAfterOf(result) };
}

function documentOf(problem: Problem, isForAdmin: boolean): ProblemDocument {
  return isForAdmin ? { ...problem.toJSON(), detail: problem.message } : problem.toJSON();
}

function retryAfterOf({ status, retryAfterSeconds = 1 }: Problem): number | undefined {
  return status === 429 || status === 503 ? retryAfterSeconds : undefined;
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

function toRefusal(code: string): [status: number, Problem] {
  if (code === 'HPE_HEADER_OVERFLOW')
    return [431, new Problem('too_large', `The URL and headers are larger than ${limits.headBytes} bytes.`)];
  if (code === 'ERR_HTTP_REQUEST_TIMEOUT')
    return [
      408,
      new Problem('invalid', `The request took more than ${limits.arrivalMs / 1000} s to arrive.`),
    ];
  return [400, new Problem('invalid', `The request is not valid HTTP/1.1 (${code}).`)];
}
