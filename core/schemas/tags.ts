import { type Static, Type } from '@sinclair/typebox';
import { limits } from '../limits.ts';
import { Defaulted, freshness, Nullable, OneOf, PageOf, paging, Strict, Time } from './common.ts';

export const Tag = Type.Object(
  {
    tag: Type.String(),
    hash: Type.String(),
    photos: Type.Integer({ description: 'Its photos that are not hidden, rated or not' }),
    closesAt: Nullable(Time),
  },
  { title: 'Tag' },
);
export type Tag = Static<typeof Tag>;

const tags = ['Tags and contests'];
const params = Type.Object({ tag: Type.String() });

export const listTagsSchema = {
  operationId: 'listTags',
  summary: 'The tags that have photos or a contest, by name or largest first',
  tags,
  querystring: Type.Object({
    prefix: Defaulted(Type.String({ maxLength: limits.tagLength }), ''),
    sort: Defaulted(OneOf(['name', 'photos']), 'name'),
    ...paging,
    ...freshness,
  }),
  response: { 200: PageOf(Tag) },
};

export const getTagSchema = {
  operationId: 'getTag',
  summary: 'Read a tag. One that is not in use has no photos.',
  tags,
  params,
  querystring: Type.Object(freshness),
  response: { 200: Tag },
};

export const setContestSchema = {
  operationId: 'setContest',
  summary: 'Make a tag a contest. A past time means now, and null reopens it.',
  tags,
  params,
  body: Strict({ closesAt: Nullable(Time) }),
  response: { 200: Tag },
};
