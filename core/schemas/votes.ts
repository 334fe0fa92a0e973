import { type Static, Type } from '@sinclair/typebox';
import { itemsAlone } from '../check.ts';
import { limits } from '../limits.ts';
import {
  Defaulted,
  Name,
  NameText,
  OneOf,
  PageOf,
  PhotoIdText,
  PhotoName,
  PhotoParams,
  paging,
  ResultsOf,
  Stars,
  Strict,
  Time,
} from './common.ts';
import { tally } from './photos.ts';

const tag = Type.Optional(Type.String({ description: 'The contest with ownVotes that the vote counts in' }));

export const Vote = Type.Object(
  { photo: PhotoIdText, voter: Type.String(), score: Stars, at: Time, tag },
  { title: 'Vote' },
);
export type Vote = Static<typeof Vote>;

export const VoteReply = Type.Object({ id: PhotoIdText, ...tally }, { title: 'VoteReply' });
export type VoteReply = Static<typeof VoteReply>;

export const BulkVote = Strict(
  {
    photo: Type.Optional(PhotoName),
    user: Type.Optional(Name),
    key: Type.Optional(Name),
    voter: Name,
    score: Stars,
    tag,
  },
  { description: 'Names its photo by id, or by user and key' },
);
export type BulkVote = Static<typeof BulkVote>;

const tags = ['Votes'];
const params = Type.Object({ id: PhotoName, voter: NameText });
const querystring = Type.Object({ tag });
const batch = { maxItems: limits.batchItems };

export const castVoteSchema = {
  operationId: 'castVote',
  summary: 'Cast or change a vote',
  tags,
  params,
  querystring,
  body: Strict({ score: Stars }),
  response: { 200: VoteReply },
};

export const castVotesSchema = {
  operationId: 'castVotes',
  summary: 'Cast many votes. Each succeeds or fails alone. A tag in the query is for those that name none.',
  tags,
  querystring,
  body: itemsAlone(
    Strict({ votes: Type.Array(BulkVote, batch) }),
    Strict({ votes: Type.Array(Type.Unknown(), batch) }),
  ),
  response: { 200: ResultsOf(VoteReply) },
};

export const getVoteSchema = {
  operationId: 'getVote',
  summary: 'Read a vote',
  tags,
  params,
  querystring,
  response: { 200: Vote },
};

export const removeVoteSchema = {
  operationId: 'removeVote',
  summary: 'Remove a vote, if there is one',
  tags,
  params,
  querystring,
  response: { 200: VoteReply },
};

export const listPhotoVotesSchema = {
  operationId: 'listPhotoVotes',
  summary: "List a photo's votes, by voter or newest first",
  tags,
  params: PhotoParams,
  querystring: Type.Object({ sort: Defaulted(OneOf(['voter', 'time']), 'voter'), tag, ...paging }),
  response: { 200: PageOf(Vote) },
};
