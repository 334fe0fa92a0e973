import { type Static, Type } from '@sinclair/typebox';
import { sorts } from '../board-spec.ts';
import { limits } from '../limits.ts';
import {
  asVoter,
  Defaulted,
  freshness,
  NameText,
  Nullable,
  OneOf,
  PageOf,
  PhotoIdText,
  PhotoName,
  PhotoParams,
  paging,
  ResultsOf,
  Stars,
  Strict,
} from './common.ts';
import { PhotoPage } from './photos.ts';

export const Standing = Type.Object(
  {
    id: Nullable(PhotoIdText),
    rating: Nullable(Stars),
    rank: Nullable(
      Type.Integer({ description: 'One plus the number of photos with a higher value on the board' }),
    ),
    ties: Nullable(Type.Integer({ description: 'The photos with the same value, this one included' })),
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

export const BriefPhoto = Type.Object(
  { id: PhotoIdText, rating: Nullable(Stars), votes: Type.Integer(), rank: Nullable(Type.Integer()) },
  { title: 'BriefPhoto' },
);
export type BriefPhoto = Static<typeof BriefPhoto>;

const tags = ['Ranks and lists'];

/** The parameters that choose photos by their tag and age. */
export const chosenPhotos = {
  tag: Type.Optional(Type.String({ description: 'Only photos with this tag' })),
  since: Type.Optional(
    Type.String({
      description: 'Only photos added from then on: a time, a date in UTC, or an age such as 24h or 7d',
    }),
  ),
  until: Type.Optional(
    Type.String({ description: 'Only photos added before then: a time, or a date in UTC' }),
  ),
  ...freshness,
};
export const minVotes = Type.Optional(
  Type.Integer({
    minimum: 0,
    maximum: Number.MAX_SAFE_INTEGER,
    description: 'Only those with at least this many votes',
  }),
);
export const offset = Type.Optional(
  Type.Integer({
    minimum: 0,
    maximum: Number.MAX_SAFE_INTEGER,
    description: 'Items to skip. A cursor overrides it.',
  }),
);
const onBoard = {
  sort: Type.Optional(OneOf(sorts, { description: 'By rating, unless it is given' })),
  minVotes,
  ...chosenPhotos,
};
const detail = {
  brief: Type.Optional(
    Type.Boolean({ description: 'Give only each id, rating, votes and rank, which needs no shard' }),
  ),
  ...asVoter,
};
const ListPage = Type.Union([PhotoPage, PageOf(BriefPhoto)]);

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
  body: Strict({ ids: Type.Array(PhotoName, { maxItems: limits.batchItems }) }),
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
  summary: 'The photos of a board, best first; inside a tie, oldest first',
  tags,
  querystring: Type.Object({
    ...paging,
    offset,
    ...onBoard,
    minRating: Type.Optional(Stars),
    maxRating: Type.Optional(Stars),
    ...detail,
  }),
  response: { 200: ListPage },
};

export const pagesSchema = {
  operationId: 'listPages',
  summary: 'Many brief pages of /top, as far as they are ready. Each succeeds or fails alone.',
  description: 'It never waits. A page whose board has yet to be built fails with 503, and the build starts.',
  tags,
  body: Strict({
    queries: Type.Array(
      Type.String({ maxLength: limits.queryLength, description: 'A query of /top, as in tag=sea&limit=5' }),
      { maxItems: limits.batchItems },
    ),
  }),
  response: { 200: ResultsOf(PageOf(BriefPhoto)) },
};

export const latestSchema = {
  operationId: 'listLatest',
  summary: 'Photos, newest first',
  tags,
  querystring: Type.Object({ ...paging, offset, minVotes, ...chosenPhotos, ...detail }),
  response: { 200: ListPage },
};

export const aroundSchema = {
  operationId: 'listAround',
  summary: 'A window of the ranking with this photo in the middle. It is empty for a photo with no rank.',
  tags,
  params: PhotoParams,
  querystring: Type.Object({ limit: paging.limit, ...onBoard, ...detail }),
  response: { 200: ListPage },
};

export const nextSchema = {
  operationId: 'listNext',
  summary: 'Photos for a voter to rate, fewest votes first: not their own, and with no vote of theirs',
  tags,
  querystring: Type.Object({ voter: NameText, limit: paging.limit, ...chosenPhotos }),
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
