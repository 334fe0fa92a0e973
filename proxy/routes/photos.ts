import type { FastifyRequest } from 'fastify';
import type { Cluster } from '../../cluster/cluster.ts';
import { photosWithKey } from '../../cluster/users.ts';
import { checker } from '../../core/check.ts';
import { limits } from '../../core/limits.ts';
import type { Photo } from '../../core/photo.ts';
import { type PhotoId, parsePhotoId, tryParsePhotoId } from '../../core/photo-id.ts';
import { parseNewPhoto, parsePhotoPatch } from '../../core/photo-input.ts';
import { eachAlone, noSuchPhoto, Problem } from '../../core/problem.ts';
import {
  addPhotoSchema,
  deletePhotoSchema,
  findPhotosSchema,
  getPhotoSchema,
  NewPhotoBody,
  patchPhotoSchema,
} from '../../core/schemas/photos.ts';
import type { WrittenPhoto } from '../../shard-db/writes.ts';
import { type Api, route } from '../api.ts';
import { readyBoard } from '../board-of.ts';
import { seesHidden } from '../keys.ts';
import { isVisible, photoDocuments, sendPhotoPage } from '../photo-replies.ts';
import { orError } from '../problems.ts';
import { sendJson } from '../send-json.ts';

const checkNewPhoto = checker(NewPhotoBody);

export function photoRoutes(app: Api, cluster: Cluster): void {
  const { writes, reads, documents } = cluster;
  const add = (body: unknown): Promise<WrittenPhoto> => writes.addPhoto(parseNewPhoto(checkNewPhoto(body)));
  const documentOf = async (request: FastifyRequest, photo: Photo): Promise<string> =>
    (await photoDocuments(cluster, cluster.board(), request, [photo]))[0] as string;

  app.post('/photos', route('app', addPhotoSchema), async (request, reply) => {
    if (!Array.isArray(request.body)) {
      const { outcome, photo } = await add(request.body);
      return sendJson(reply.code(outcome === 'added' ? 201 : 200), await documentOf(request, photo));
    }
    const results = await eachAlone(request.body, add);
    const items = await Promise.all(
      results.map((result) =>
        result instanceof Problem ? JSON.stringify(orError(result)) : documentOf(request, result.photo),
      ),
    );
    return sendJson(reply, `{"items":[${items.join(',')}]}`);
  });

  app.get('/photos', route('read', findPhotosSchema), async (request, reply) => {
    const { ids, key, user, fresh } = request.query;
    if ((ids === undefined) === (key === undefined)) throw new Problem('invalid', 'Give either ids or key.');
    const board = await readyBoard(cluster, { fresh });
    if (key !== undefined && user === undefined) {
      return sendPhotoPage(
        cluster,
        board,
        reply,
        await photosWithKey(cluster, key, seesHidden(request), request.query),
      );
    }
    const found = ids === undefined ? [await reads.idOfKey(user as string, key as string)] : splitIds(ids);
    const items = await documents.read(found.filter((id) => typeof id === 'number'));
    return sendPhotoPage(cluster, board, reply, { items, next: null });
  });

  app.get('/photos/:id', route('read', getPhotoSchema), async (request, reply) => {
    const id = parsePhotoId(request.params.id);
    await readyBoard(cluster, { fresh: request.query.fresh });
    const photo = await reads.photo(id);
    if (!isVisible(request, photo)) throw noSuchPhoto();
    return sendJson(reply, await documentOf(request, photo));
  });

  app.patch('/photos/:id', route('app', patchPhotoSchema), async (request, reply) => {
    const { photo } = await writes.patchPhoto(parsePhotoId(request.params.id), parsePhotoPatch(request.body));
    return sendJson(reply, await documentOf(request, photo));
  });

  app.delete('/photos/:id', route('app', deletePhotoSchema), async ({ params }, reply) => {
    await writes.deletePhoto(parsePhotoId(params.id));
    return reply.code(204).send(null);
  });
}

function splitIds(text: string): (PhotoId | undefined)[] {
  const ids = text.split(',');
  if (ids.length > limits.batchItems)
    throw new Problem('invalid', `ids cannot name more than ${limits.batchItems} photos.`);
  return ids.map((id) => tryParsePhotoId(id.trim()));
}
