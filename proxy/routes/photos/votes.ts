import { readVote, votesOn, votesOnEntry } from '../../../cluster/photos/votes.ts';
import type { NamedVote } from '../../../cluster/ranking/bulk-votes.ts';
import { castNamedVotes, parseBulkVote } from '../../../cluster/ranking/bulk-votes.ts';
import { isKey, withPhoto } from '../../../cluster/ranking/photo-names.ts';
import { castVote, type RankedVote, toVoteReply } from '../../../cluster/ranking/ranked-votes.ts';
import { checker } from '../../../core/check.ts';
import { eachAtOnce } from '../../../core/each-at-once.ts';
import { isProblem, Problem } from '../../../core/problem.ts';
import { parseRating } from '../../../core/scale.ts';
import {
  BulkVote,
  castVoteSchema,
  castVotesSchema,
  getVoteSchema,
  listPhotoVotesSchema,
  removeVoteSchema,
  type VoteReply,
} from '../../../core/schemas/votes.ts';
import { parseOptionalTag } from '../../../core/tag.ts';
import { type Api, route } from '../../api.ts';
import type { ProxyDeps } from '../../deps.ts';
import { isAdmin } from '../../keys.ts';
import { orError } from '../../problems.ts';
import { sendJson } from '../../send-json.ts';
import { acceptsColumns, sendColumns, toVoteColumns } from '../columns.ts';

const checkBulkVote = checker(BulkVote);

export function voteRoutes(app: Api, deps: ProxyDeps): void {
  const { voteLimit, view, reads, topology } = deps;

  /** Keeps the votes that are within their voters' limits, in order. */
  function admitEach(votes: readonly (NamedVote | Problem)[]): Promise<(NamedVote | Problem)[]> {
    return eachAtOnce(votes, async (vote) => {
      if (!(vote instanceof Problem)) await voteLimit.admit(vote.voter);
      return vote;
    });
  }

  app.put('/photos/:id/votes/:voter', route('app', castVoteSchema), ({ params, query, body }) => {
    const { id, voter } = params;
    const score = parseRating(body.score, 'score', topology.scale);
    const tag = parseOptionalTag(query.tag);
    const cast = (): Promise<VoteReply> =>
      withPhoto(view, id, true, (photo) => castVote(deps, { photo, voter, score, tag }));
    return voteLimit.isOn ? voteLimit.admit(voter).then(cast) : cast();
  });

  app.delete('/photos/:id/votes/:voter', route('app', removeVoteSchema), ({ params, query }) =>
    withPhoto(view, params.id, true, (photo) =>
      castVote(deps, { photo, voter: params.voter, score: null, tag: parseOptionalTag(query.tag) }),
    ),
  );

  app.post('/votes', route('app', castVotesSchema), async (request, reply) => {
    let votes = await eachAtOnce(request.body.votes, (vote) =>
      parseBulkVote(view, checkBulkVote(vote), request.query.tag),
    );
    if (voteLimit.isOn) {
      votes = await admitEach(votes);
      const waits = votes.map((each) => (isProblem(each, 'rate_limited') && each.retryAfterSeconds) || 0);
      if (waits.some(Boolean)) reply.header('Retry-After', Math.max(...waits));
    }
    const results = await castNamedVotes(deps, votes);
    if (acceptsColumns(request) && results.every(isRanked)) {
      const hasKeys = (votes as NamedVote[]).some(({ name }) => name === undefined || isKey(name));
      sendColumns(reply, toVoteColumns(results, hasKeys));
    } else {
      const items = results.map((each) =>
        isRanked(each) ? toVoteReply(each) : orError(each, isAdmin(request)),
      );
      sendJson(reply, JSON.stringify({ items }));
    }
    // The app is now busy with its reply.
    view.state.boards.ofAll.settleEarly();
    return reply;
  });

  app.get('/photos/:id/votes/:voter', route('app', getVoteSchema), ({ params, query }) =>
    withPhoto(view, params.id, true, (id) => readVote(reads, id, params.voter, parseOptionalTag(query.tag))),
  );

  app.get('/photos/:id/votes', route('app', listPhotoVotesSchema), ({ params, query }) =>
    withPhoto(view, params.id, true, (id) => {
      const tag = parseOptionalTag(query.tag);
      return tag === undefined ? votesOn(topology, id, query) : votesOnEntry(deps, id, tag, query);
    }),
  );
}

function isRanked(result: RankedVote | Problem): result is RankedVote {
  return !(result instanceof Problem);
}
