import { type Static, Type } from '@sinclair/typebox';
import { limits } from '../limits.ts';
import {
  asVoter,
  Defaulted,
  freshness,
  Nullable,
  PhotoIdText,
  PhotoParams,
  paging,
  Stars,
  Strict,
} from './common.ts';
import { PhotoPage } from './photos.ts';

export const Standing = Type.Object(
  {
    id: Nullable(PhotoIdText),
    rating: Nullable(Stars),
    rank: Nullable(Type.Integer({ description: 'One plus the number of photos rated higher' })),
    ties: Nullable(Type.Integer({ description: 'The photos with this rating, this one included' })),
    total: Type.Integer({ description: 'The photos that have a rank' }),
    percentile: Nullable(Type.Number()),
  },
  { title: 'Standing' },
);
export type Standing = Static<typeof Standing>;

export const Histogram = Type.Object({
  items: Type.Array(Type.Object({ from: Stars, to: Stars, count: Type.Integer() })),
  total: Type.Integer(),
});
export type Histogram = Static<typeof Histogram>;

const tags = ['Ranks and lists'];
const onBoard = { tag: Type.Optional(Type.String({ description: 'Rank within this tag' })), ...freshness };
const listing = {
  ...paging,
  offset: Type.Optional(
    Type.Integer({
      minimum: 0,
      maximum: Number.MAX_SAFE_INTEGER,
      description: 'Photos to skip. A cursor overrides it.',
    }),
  ),
  ...asVoter,
  ...onBoard,
};

export const photoRankSchema = {
  operationId: 'getRank',
  summary: 'The standing of a photo',
  tags,
  params: PhotoParams,
  querystring: Type.Object(onBoard),
  response: { 200: Standing },
};

export const ranksSchema = {
  operationId: 'getRanks',
  summary: 'The standings of many photos, in the order asked',
  tags,
  querystring: Type.Object(onBoard),
  body: Strict({ ids: Type.Array(PhotoIdText, { maxItems: limits.batchItems }) }),
  response: { 200: Type.Object({ items: Type.Array(Standing), missing: Type.Array(Type.String()) }) },
};

export const ratingRankSchema = {
  operationId: 'getRankOfRating',
  summary: 'The standing that one more photo with this rating would have',
  tags,
  querystring: Type.Object({ rating: Stars, ...onBoard }),
  response: { 200: Standing },
};

export const topSchema = {
  operationId: 'listTop',
  summary: 'Photos by rating, highest first; inside a tie, oldest first',
  tags,
  querystring: Type.Object({ ...listing, minRating: Type.Optional(Stars), maxRating: Type.Optional(Stars) }),
  response: { 200: PhotoPage },
};

export const latestSchema = {
  operationId: 'listLatest',
  summary: 'Photos, newest first',
  tags,
  querystring: Type.Object(listing),
  response: { 200: PhotoPage },
};

export const aroundSchema = {
  operationId: 'listAround',
  summary: 'A window of the ranking with this photo in the middle. It is empty for a photo with no rank.',
  tags,
  params: PhotoParams,
  querystring: Type.Object({ limit: paging.limit, ...asVoter, ...onBoard }),
  response: { 200: PhotoPage },
};

export const histogramSchema = {
  operationId: 'getHistogram',
  summary:
    'Counts by rating, in equal buckets. Each holds its "from" but not its "to"; the last also holds 5.',
  tags,
  querystring: Type.Object({
    buckets: Defaulted(Type.Integer({ minimum: 1, maximum: limits.histogramBuckets }), 40),
    ...onBoard,
  }),
  response: { 200: Histogram },
};
