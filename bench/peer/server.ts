/** The peer: what a competent team would write in rankshard's place, with one PostgreSQL server and Redis. */
import { hash } from 'node:crypto';
import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox';
import Fastify from 'fastify';
import { keepRequestsFast } from '../../cli/tune-v8.ts';
import { parseRating, toStars } from '../../core/rating.ts';
import { Boards, type PageStart } from './boards.ts';
import { Photos } from './photos.ts';
import { aroundSchema, rankSchema, ranksSchema, topSchema, voteSchema } from './schemas.ts';

keepRequestsFast();
const { PORT, DATABASE_URL, REDIS_URL, CONNECTIONS } = process.env;
const photos = new Photos(DATABASE_URL!, Number(CONNECTIONS));
const boards = new Boards(REDIS_URL!);
const app = Fastify().withTypeProvider<TypeBoxTypeProvider>();

const keyHashes = await photos.keyHashes();
/** A key is hashed the first time it is seen. */
const accepted = new Set<string>();

app.addHook('onRequest', ({ headers: { authorization = '' } }, reply, done) => {
  if (accepted.has(authorization)) return done();
  if (!keyHashes.has(hash('sha256', authorization.slice('Bearer '.length)))) return reply.code(401).send();
  accepted.add(authorization);
  done();
});

function notFound(): never {
  throw Object.assign(new Error('No such photo.'), { statusCode: 404 });
}

async function list(tag: string | undefined, limit: number, start: PageStart) {
  const page = await boards.page(tag, limit, start);
  const next = page.ids.length === limit ? `${page.ids.at(-1)}_${page.lastScore}` : null;
  return { items: await photos.details(page), next };
}

app.get('/readyz', () => ({}));

app.get('/v1/photos/:id/rank', { schema: rankSchema }, async ({ params, query }) => {
  return (await boards.standings(query.tag, [params.id])).items[0] ?? notFound();
});

app.post('/v1/ranks', { schema: ranksSchema }, ({ body, query }) => boards.standings(query.tag, body.ids));

app.put('/v1/photos/:id/votes/:voter', { schema: voteSchema }, async ({ params: { id, voter }, body }) => {
  const photo = (await photos.vote(id, voter, parseRating(body.score, 'score'))) ?? notFound();
  const rank = await boards.place(id, photo.tags, photo.rating, photo.added_second);
  const rating = toStars(photo.rating);
  return {
    id,
    rating,
    previousRating: toStars(photo.previous_rating),
    average: rating,
    votes: photo.votes,
    rank,
  };
});

app.get('/v1/top', { schema: topSchema }, ({ query: { tag, limit, offset, cursor } }) =>
  list(tag, limit, cursor ? ['after', ...(cursor.split('_') as [string, string])] : ['offset', offset]),
);

app.get('/v1/photos/:id/around', { schema: aroundSchema }, ({ params, query }) =>
  list(query.tag, query.limit, ['around', params.id]),
);

await app.listen({ host: '127.0.0.1', port: Number(PORT) });
