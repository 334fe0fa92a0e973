import { type Static, Type } from '@sinclair/typebox';

const text = Type.String();
const count = Type.Integer();
const stars = Type.Number();
// A list of types serializes without the trial validation that `anyOf` needs.
const starsOrNull = Type.Unsafe<number | null>({ type: ['number', 'null'] });

const standing = Type.Object({
  id: text,
  rating: stars,
  rank: count,
  ties: count,
  total: count,
  percentile: stars,
});
const rated = {
  id: text,
  rating: stars,
  previousRating: starsOrNull,
  average: stars,
  votes: count,
  rank: count,
};
const photo = Type.Object({
  ...rated,
  user: text,
  key: text,
  title: text,
  url: text,
  meta: Type.Unknown(),
  tags: Type.Array(text),
  hidden: Type.Boolean(),
  addedAt: text,
  base: Type.Object({ rating: stars, votes: count }),
  stars: Type.Array(count),
});
const list = Type.Object({
  items: Type.Array(photo),
  next: Type.Unsafe<string | null>({ type: ['string', 'null'] }),
});

export type Standing = Static<typeof standing>;
export type Photo = Static<typeof photo>;

const params = Type.Object({ id: text });
const tag = Type.Optional(text);
const limit = Type.Integer({ minimum: 1, maximum: 1000, default: 20 });

export const rankSchema = { params, querystring: Type.Object({ tag }), response: { 200: standing } };

export const ranksSchema = {
  querystring: Type.Object({ tag }),
  body: Type.Object({ ids: Type.Array(text, { minItems: 1, maxItems: 1000 }) }),
  response: { 200: Type.Object({ items: Type.Array(standing), missing: Type.Array(text) }) },
};

export const voteSchema = {
  params: Type.Object({ id: text, voter: text }),
  body: Type.Object({ score: Type.Number({ minimum: 1, maximum: 5 }) }),
  response: { 200: Type.Object(rated) },
};

export const topSchema = {
  querystring: Type.Object({
    tag,
    limit,
    offset: Type.Integer({ minimum: 0, default: 0 }),
    cursor: Type.Optional(text),
  }),
  response: { 200: list },
};

export const aroundSchema = { params, querystring: Type.Object({ tag, limit }), response: { 200: list } };
