/**
 * The reply to a batch as a column for each field, which is much quicker to write and to read. Decimals are
 * sent as whole numbers for the same reason.
 */
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { RankedVote } from '../../cluster/ranking/ranked-votes.ts';
import { formatPhotoId } from '../../core/photo-id.ts';
import { unitsPerStar } from '../../core/rating.ts';
import type { Standing } from '../../core/schemas/ranks.ts';
import type { UserStanding } from '../../core/schemas/users.ts';

const columnsType = 'application/vnd.rankshard.columns+json';

export function acceptsColumns({ headers }: FastifyRequest): boolean {
  return headers.accept?.startsWith(columnsType) ?? false;
}

export function sendColumns(reply: FastifyReply, columns: object): never {
  return reply.type(columnsType).send(JSON.stringify(columns)) as never;
}

/** The ids are left out if they are the names that were asked for. */
export function toPhotoColumns(items: readonly Standing[], names: readonly string[]): object {
  return Object.assign(sharedColumns(items), {
    ids: items.every(({ id }, index) => id === names[index]) ? undefined : items.map(({ id }) => id),
    percentiles: items.map(({ percentile }) => percentile && Math.round(percentile * 100)),
  });
}

export function toUserColumns(items: readonly UserStanding[]): object {
  return Object.assign(sharedColumns(items), {
    votes: items.map(({ votes }) => votes),
    photos: items.map(({ photos }) => photos),
  });
}

/** The ids are left out unless the votes named some photos by key. */
export function toVoteColumns(items: readonly RankedVote[], withIds: boolean): object {
  return {
    ids: withIds ? items.map(({ state }) => formatPhotoId(state.photo)) : undefined,
    ratings: items.map(({ state }) => state.rating),
    previousRatings: items.map(({ state }) => state.previousRating),
    averages: items.map(({ state }) => state.average),
    votes: items.map(({ state }) => state.votes),
    ranks: items.map(({ rank }) => rank),
  };
}

function sharedColumns(items: readonly (Standing | UserStanding)[]): object {
  return {
    total: items[0]?.total ?? 0,
    ratings: items.map(({ rating }) => rating && Math.round(rating * unitsPerStar)),
    ranks: items.map(({ rank }) => rank),
    ties: items.map(({ ties }) => ties),
  };
}
