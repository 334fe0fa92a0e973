import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Listed } from '../../../cluster/ranking/lists.ts';
import { ranksOf } from '../../../cluster/ranking/standings.ts';
import type { View } from '../../../cluster/ranking/view.ts';
import type { Page } from '../../../core/cursor.ts';
import { type Photo, toDocument } from '../../../core/photo.ts';
import { assertRole, seesHidden } from '../../keys.ts';
import { sendJsonWithOthers } from '../../send-json.ts';

/** The voter whose scores a read asks for, if any. */
export function voterOf(request: FastifyRequest): string | undefined {
  const { voter } = request.query as { voter?: string };
  if (voter !== undefined) assertRole(request, 'app', 'Asking for a voter');
  return voter;
}

/** The JSON documents of photos that were just read or written, with their global ranks. */
export async function photoDocuments(
  view: View,
  photos: readonly Photo[],
  voter?: string,
): Promise<string[]> {
  return toDocuments(view, await withRanks(view, photos), voter);
}

/** Sends a page of photos that were just read, without those that do not exist for this caller. */
export async function sendPhotoPage(
  view: View,
  reply: FastifyReply,
  { items, next }: Page<Photo | undefined>,
): Promise<never> {
  const photos = items.filter((photo) => isVisible(reply.request, photo));
  return sendList(view, reply, { items: await withRanks(view, photos), next });
}

export async function sendList(
  view: View,
  reply: FastifyReply,
  { items, next }: Page<Listed>,
): Promise<never> {
  const documents = await toDocuments(view, items, voterOf(reply.request));
  return sendJsonWithOthers(reply, `{"items":[${documents.join()}],"next":${JSON.stringify(next)}}`);
}

export function isVisible(request: FastifyRequest, photo: Photo | undefined): photo is Photo {
  return photo !== undefined && (!photo.hidden || seesHidden(request));
}

async function withRanks(view: View, photos: readonly Photo[]): Promise<Listed[]> {
  const ranks = await ranksOf(view, photos);
  return photos.map(({ id, opening }, index) => ({ id, opening, rank: ranks[index] ?? null }));
}

async function toDocuments(
  { reads }: View,
  photos: readonly Listed[],
  voter: string | undefined,
): Promise<string[]> {
  if (voter === undefined) return photos.map(({ opening, rank }) => toDocument(opening, rank));
  const votes = await Promise.all(photos.map(({ id }) => reads.vote(id, voter)));
  return photos.map(({ opening, rank }, index) => toDocument(opening, rank, votes[index]?.score ?? null));
}
