import type { Cluster } from '../../cluster/cluster.ts';
import { castVote, castVotes, readVote, toBallot, votesOn } from '../../cluster/votes.ts';
import { checker } from '../../core/check.ts';
import { parsePhotoId } from '../../core/photo-id.ts';
import { eachAlone, isProblem, Problem } from '../../core/problem.ts';
import { parseRating } from '../../core/rating.ts';
import { voteReplyJson } from '../../core/reply-json.ts';
import {
  BulkVote,
  castVoteSchema,
  castVotesSchema,
  getVoteSchema,
  listPhotoVotesSchema,
  removeVoteSchema,
} from '../../core/schemas/votes.ts';
import type { Ballot } from '../../shard-db/writes.ts';
import { type Api, route } from '../api.ts';
import { orError } from '../problems.ts';
import { sendJson } from '../send-json.ts';

const checkBulkVote = checker(BulkVote);

export function voteRoutes(app: Api, cluster: Cluster): void {
  const { voteLimit } = cluster;

  /** Keeps the votes that are within their voters' limits, in order. */
  function admitEach(ballots: readonly (Ballot | Problem)[]): Promise<(Ballot | Problem)[]> {
    return eachAlone(ballots, async (ballot) => {
      if (!(ballot instanceof Problem)) await voteLimit.admit(ballot.voter);
      return ballot;
    });
  }

  app.put('/photos/:id/votes/:voter', route('app', castVoteSchema, voteReplyJson), ({ params, body }) => {
    const { id, voter } = params;
    const ballot = { photo: parsePhotoId(id), voter, score: parseRating(body.score, 'score') };
    if (!voteLimit.isOn) return castVote(cluster, ballot);
    return voteLimit.admit(voter).then(() => castVote(cluster, ballot));
  });

  app.delete('/photos/:id/votes/:voter', route('app', removeVoteSchema, voteReplyJson), ({ params }) =>
    castVote(cluster, { photo: parsePhotoId(params.id), voter: params.voter, score: null }),
  );

  app.post('/votes', route('app', castVotesSchema), async ({ body }, reply) => {
    let ballots = await eachAlone(body.votes, (vote) => toBallot(cluster, checkBulkVote(vote)));
    if (voteLimit.isOn) {
      ballots = await admitEach(ballots);
      const waits = ballots.map((each) => (isProblem(each, 'rate_limited') && each.retryAfterSeconds) || 0);
      if (waits.some(Boolean)) reply.header('Retry-After', Math.max(...waits));
    }
    return sendJson(reply, JSON.stringify({ items: (await castVotes(cluster, ballots)).map(orError) }));
  });

  app.get('/photos/:id/votes/:voter', route('app', getVoteSchema), ({ params }) =>
    readVote(cluster, parsePhotoId(params.id), params.voter),
  );

  app.get('/photos/:id/votes', route('app', listPhotoVotesSchema), ({ params, query }) =>
    votesOn(cluster, parsePhotoId(params.id), query),
  );
}
