import { keyCursors, type Page, type Paging, textCursors } from '../core/cursor.ts';
import { formatPhotoId, type PhotoId, parsePhotoId, slotOfPhoto } from '../core/photo-id.ts';
import { unknown } from '../core/photo-states.ts';
import { eachAlone, noSuchPhoto, Problem } from '../core/problem.ts';
import { parseRating, toStars } from '../core/rating.ts';
import type { BulkVote, Vote, VoteReply } from '../core/schemas/votes.ts';
import { compareKeys, latestKey, listStart, type SortKey } from '../core/sort-key.ts';
import { rankOf } from '../core/standing.ts';
import { formatTime } from '../core/time.ts';
import { listPhotoVotes, listVoterVotes, type StoredVote } from '../shard-db/votes.ts';
import type { Ballot } from '../shard-db/writes.ts';
import type { Cluster } from './cluster.ts';

/** Casts or removes a vote, and ranks the photo as that left it. */
export async function castVote(cluster: Cluster, ballot: Ballot): Promise<VoteReply> {
  const { photo, rating, previousRating, average, votes, hidden } = await cluster.writes.vote(ballot);
  const { global } = cluster.view.memory;
  const census = global.counted(photo) === unknown ? await cluster.view.census([photo]) : global;
  return {
    id: formatPhotoId(photo),
    rating: toStars(rating),
    previousRating: toStars(previousRating),
    average: toStars(average),
    votes,
    rank: rating === null || hidden ? null : rankOf(census.counters, rating, census.counted(photo)),
  };
}

/** Finds the photo that a bulk vote names, and reads its score. */
export async function toBallot(
  { reads }: Cluster,
  { photo, user, key, voter, score }: BulkVote,
): Promise<Ballot> {
  const isNamedOnce =
    photo === undefined ? user !== undefined && key !== undefined : (user ?? key) === undefined;
  if (!isNamedOnce) throw new Problem('invalid', 'A vote needs either photo, or both user and key.');
  const rating = parseRating(score, 'score');
  const id = photo === undefined ? await reads.idOfKey(String(user), String(key)) : parsePhotoId(photo);
  if (id === null) throw noSuchPhoto();
  return { photo: id, voter: String(voter), score: rating };
}

/** Casts votes as if in order. Of several by one voter on one photo, only the last needs to be sent. */
export function castVotes(
  cluster: Cluster,
  ballots: readonly (Ballot | Problem)[],
): Promise<(VoteReply | Problem)[]> {
  const nameOf = ({ photo, voter }: Ballot): string => `${photo} ${voter}`;
  const last = new Map<string, Ballot>();
  for (const ballot of ballots) if (!(ballot instanceof Problem)) last.set(nameOf(ballot), ballot);
  const replies = new Map([...last].map(([name, ballot]) => [name, castVote(cluster, ballot)]));
  return eachAlone(ballots, async (ballot) =>
    ballot instanceof Problem ? ballot : (replies.get(nameOf(ballot)) as Promise<VoteReply>),
  );
}

export async function readVote({ reads }: Cluster, photo: PhotoId, voter: string): Promise<Vote> {
  const vote = await reads.vote(photo, voter);
  if (!vote) throw new Problem('not_found', 'There is no such vote.');
  return toVote(vote);
}

export async function votesOn(
  { topology }: Cluster,
  photo: PhotoId,
  { limit, cursor }: Paging,
): Promise<Page<Vote>> {
  const scope = ['votes on', photo];
  const after = textCursors.parse(scope, cursor) ?? '';
  const found = await topology.onOwner(slotOfPhoto(photo), (shard) =>
    listPhotoVotes(shard, photo, after, limit + 1),
  );
  return textCursors.page(scope, found.map(toVote), limit, ({ voter }) => voter);
}

export async function votesBy(
  { topology }: Cluster,
  voter: string,
  { limit, cursor }: Paging,
): Promise<Page<Vote>> {
  const scope = ['votes by', voter];
  const after = keyCursors.parse(scope, cursor) ?? listStart('latest');
  const keyOf = ({ atMs, photo }: StoredVote): SortKey => latestKey(atMs, photo);
  const runs = await topology.onParts(({ shard, slots }) =>
    listVoterVotes(shard, slots, voter, after, limit + 1),
  );
  const found = runs.flat().sort((a, b) => compareKeys(keyOf(a), keyOf(b)));
  const { items, next } = keyCursors.page(scope, found, limit, keyOf);
  return { items: items.map(toVote), next };
}

function toVote({ photo, voter, score, atMs }: StoredVote): Vote {
  return { photo: formatPhotoId(photo), voter, score: toStars(score), at: formatTime(atMs) };
}
