import type { Cluster } from '../../cluster/cluster.ts';
import { castVote, castVotes, readVote, toBallot, votesOn } from '../../cluster/votes.ts';
import { checker } from '../../core/check.ts';
import { parsePhotoId } from '../../core/photo-id.ts';
import { eachAlone } from '../../core/problem.ts';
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
import { type Api, route } from '../api.ts';
import { sendJson } from '../photo-replies.ts';
import { orError } from '../problems.ts';

const checkBulkVote = checker(BulkVote);

export function voteRoutes(app: Api, cluster: Cluster): void {
  app.put('/photos/:id/votes/:voter', route('app', castVoteSchema, voteReplyJson), ({ params, body }) =>
    castVote(cluster, {
      photo: parsePhotoId(params.id),
      voter: params.voter,
      score: parseRating(body.score, 'score'),
    }),
  );

  app.delete('/photos/:id/votes/:voter', route('app', removeVoteSchema, voteReplyJson), ({ params }) =>
    castVote(cluster, { photo: parsePhotoId(params.id), voter: params.voter, score: null }),
  );

  app.post('/votes', route('app', castVotesSchema), async ({ body }, reply) => {
    const ballots = await eachAlone(body.votes, (vote) => toBallot(cluster, checkBulkVote(vote)));
    return sendJson(reply, JSON.stringify({ items: (await castVotes(cluster, ballots)).map(orError) }));
  });

  app.get('/photos/:id/votes/:voter', route('app', getVoteSchema), ({ params }) =>
    readVote(cluster, parsePhotoId(params.id), params.voter),
  );

  app.get('/photos/:id/votes', route('app', listPhotoVotesSchema), ({ params, query }) =>
    votesOn(cluster, parsePhotoId(params.id), query),
  );
}
