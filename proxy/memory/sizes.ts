import type { IncomingMessage } from 'node:http';
import type { FastifyRequest, RouteOptions } from 'fastify';
import { limits } from '../../core/limits.ts';

const KiB = 1024;

/** What a stream keeps in its buffers, such as that of a static file. */
export const streamBytes = 128 * KiB;

/**
 * The items that hold users' own JSON, by the title of their schema: the room to keep for each, and for all of one
 * reply. Large tasks are streamed, and a page of the feed ends at a size.
 */
const largeItems = [
  { title: 'Photo', each: limits.metaBytes + 8 * KiB, most: Infinity },
  { title: 'Result', each: 8 * KiB, most: Infinity },
  { title: 'Task', each: limits.contentBytes, most: 8192 * KiB },
  { title: 'MessageRecord', each: limits.contentBytes, most: 8192 * KiB },
];

const briefPhotoBytes = 100;

export function isChunked({ headers }: IncomingMessage): boolean {
  return headers['transfer-encoding'] !== undefined;
}

/** The size of a request's head and body, known before the body is read. */
export function requestBytes(request: IncomingMessage): number {
  const { url = '', rawHeaders, headers } = request;
  let bytes = url.length;
  for (const text of rawHeaders) bytes += text.length;
  if (isChunked(request)) return bytes + limits.bodyBytes;
  const length = headers['content-length'];
  // A body beyond the limit is refused unread.
  return length === undefined || Number(length) > limits.bodyBytes ? bytes : bytes + Number(length);
}

/** How much room a route's handler needs for its reply. Nothing for a route whose items are all small. */
export function replyEstimate({ schema }: RouteOptions): ((request: FastifyRequest) => number) | undefined {
  if (!schema?.response) return () => streamBytes;
  const replies = JSON.stringify(schema.response);
  const item = largeItems.find(({ title }) => replies.includes(`"title":"${title}"`));
  if (!item) return undefined;
  return (request) => {
    const each = (request.query as { brief?: boolean }).brief ? briefPhotoBytes : item.each;
    return Math.min(itemsAskedFor(request) * each, item.most);
  };
}

function itemsAskedFor({ query, body }: FastifyRequest): number {
  if (Array.isArray(body)) return body.length;
  const { ids, limit } = query as { ids?: string; limit?: number };
  if (ids !== undefined) return ids.split(',', limits.batchItems).length;
  // Some bodies are checked only by their handlers, so this may be anything.
  const asked = limit ?? (body as { limit?: unknown } | null | undefined)?.limit;
  return typeof asked === 'number' && asked >= 1 && asked <= limits.pageItems ? Math.floor(asked) : 1;
}
