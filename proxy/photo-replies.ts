import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Board } from '../cluster/boards/board.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { Page } from '../core/cursor.ts';
import type { Photo } from '../core/photo.ts';
import { assertRole, seesHidden } from './keys.ts';
import { sendJson } from './send-json.ts';

/** The JSON documents of photos, ranked on a board, each with the score of the voter in the query if there is one. */
export async function photoDocuments(
  { reads }: Cluster,
  board: Board,
  request: FastifyRequest,
  photos: readonly Photo[],
): Promise<string[]> {
  const { voter } = request.query as { voter?: unknown };
  if (typeof voter !== 'string' || request.method !== 'GET') {
    const ranks = await board.ranksOf(photos);
    return photos.map((photo, index) => photo.toDocument(ranks[index] ?? null));
  }
  assertRole(request, 'app', 'Asking for a voter');
  const [ranks, votes] = await Promise.all([
    board.ranksOf(photos),
    Promise.all(photos.map(({ id }) => reads.vote(id, voter))),
  ]);
  return photos.map((photo, index) => photo.toDocument(ranks[index] ?? null, votes[index]?.score ?? null));
}

/** Sends a page of photos, without those that do not exist for this caller. */
export async function sendPhotoPage(
  cluster: Cluster,
  board: Board,
  reply: FastifyReply,
  { items, next }: Page<Photo | undefined>,
): Promise<never> {
  const photos = items.filter((photo) => isVisible(reply.request, photo));
  const documents = await photoDocuments(cluster, board, reply.request, photos);
  return sendJson(reply, `{"items":[${documents.join(',')}],"next":${JSON.stringify(next)}}`);
}

export function isVisible(request: FastifyRequest, photo: Photo | undefined): photo is Photo {
  return photo !== undefined && (!photo.hidden || seesHidden(request));
}
