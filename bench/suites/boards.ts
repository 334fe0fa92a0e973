import pMap from 'p-map';
import { formatPhotoId } from '../../core/photo-id.ts';
import { type Board, kindsOfBoard, manyBoards } from '../data/boards.ts';
import { callRate, type Ranking, runCallers, voteOn, withSteadyCalls } from '../load/callers.ts';
import { pick } from '../load/loads.ts';
import { callRates, clientRate, readers, runVotes } from '../measure/app-trials.ts';
import { sampleFor, secondsFor } from '../measure/clock.ts';
import { cpuSeconds } from '../measure/processes.ts';
import { beside, figuresOf, inRounds, rowsInRounds, type Trial, type Trials } from '../measure/rounds.ts';
import { median } from '../measure/statistics.ts';
import { options } from '../options.ts';
import type { Peer } from '../peer/peer.ts';
import { SortedSets } from '../peer/sorted-sets.ts';
import type { Suite } from '../suite.ts';

type Kind = keyof ReturnType<typeof kindsOfBoard>;

/** There are many of these rows, so each run is shorter. */
const runLength = 0.5;
const rankCallers = 64;
/** A board that has just been built is the cheapest to keep, so votes flow for this long before it is measured. */
const ageingSeconds = (10 * options.photos) / 1e6;

/** Boards of every kind, through the client. The peer has a sorted set for each. */
export const boards: Suite = {
  data: 'tagged',
  main: true,
  scenarios: {
    'board-ranks'(stage) {
      const kinds = kindsOfBoard(stage.gallery);
      const [all, ...members] = stage.gallery.idsOn([{}, ...Object.values(kinds)]);
      const rates = (ids: string[], board?: Board) =>
        callRates(stage, rankCallers, (ranking) => ranking.rank(pick(ids), board));
      const limit = rates(all!).value;
      return onEachBoard(kinds, 'Rank', (board, index) => ({ ...rates(members[index]!, board), limit }));
    },

    'board-pages'(stage) {
      const rates = (board: Board) => {
        const pages = [0, 20, 40, 60, 80].map((offset) => ({ ...board, offset }));
        return callRates(stage, readers, (ranking) => ranking.top(pick(pages)));
      };
      const limit = rates({}).value;
      return onEachBoard(kindsOfBoard(stage.gallery), 'Page', (board) => ({ ...rates(board), limit }));
    },

    /** A page of photographers has no documents, so it is beside a brief page of photos that travels alone too. */
    photographers(stage) {
      const { gallery } = stage;
      const peerRate =
        (callers: number, call: (peer: Peer) => Promise<unknown>): Trial =>
        async (seconds) => {
          const { direct } = await stage.peer();
          return callRate(await runCallers(callers, seconds, () => call(direct)));
        };
      const ids = gallery.idsOn([{}])[0]!;
      const users = ids.map(() => gallery.randomUser());
      const userRank = {
        value: clientRate(stage, rankCallers, (client) => client.userRank(pick(users))),
        limit: clientRate(stage, rankCallers, (client) => client.rank(pick(ids))),
        peer: peerRate(rankCallers, (peer) => peer.userRank(pick(users))),
      };
      const userPage = {
        value: clientRate(stage, readers, (client) => client.get('/v1/users')),
        limit: clientRate(stage, readers, (client) =>
          client.get('/v1/top', { params: { query: { brief: true } } }),
        ),
        peer: peerRate(readers, (peer) => peer.users(0)),
      };
      return rowsInRounds({ userRank, userPage }, runLength);
    },

    async 'votes-with-boards'(stage) {
      const id = () => stage.gallery.randomId();
      const many = manyBoards(stage.gallery);
      await (await stage.rankshard()).restartProxy();

      /** Votes, while each of these boards is read once a second. */
      function ours(
        side: 'rankshard' | 'twin',
        callers: number,
        read: Board[],
        cpuPerVote: number[] = [],
      ): Trial {
        return async (seconds) => {
          const cluster = await stage[side]();
          const proxy = [cluster.proxy.process.pid];
          const before = cpuSeconds(proxy);
          const votes = await whileReading(cluster.client, read, () =>
            runVotes(cluster, callers, seconds, id),
          );
          cpuPerVote.push((1e6 * (cpuSeconds(proxy) - before)) / votes.calls);
          return callRate(votes);
        };
      }
      function peer(callers: number): Trial {
        return async (seconds) => {
          const { direct } = await stage.peer();
          const usual = direct.sets;
          direct.sets = new SortedSets(many);
          const votes = () => runCallers(callers, seconds, () => voteOn(direct, id()));
          return callRate(await whileReading(direct, many, votes).finally(() => (direct.sets = usual)));
        };
      }

      // A board that has been built follows every vote, so the cost without them is that of another cluster.
      const global: Board[] = Array(many.length).fill({});
      await ours('twin', 1024, global)(ageingSeconds);
      const { client } = await stage.rankshard();
      for (const board of many) await client.top(board);
      await ours('rankshard', 1024, many)(ageingSeconds);
      await peer(128)(ageingSeconds);

      const cpu = { without: [] as number[], with: [] as number[] };
      const { withoutBoards: _, ...rows } = await rowsInRounds({
        // The first and the last trial run twice in a row when the order turns, which favours them. So those are the peer's.
        votesWithBoards128: { peer: peer(128), value: ours('rankshard', 128, many, cpu.with) },
        withoutBoards: { value: ours('twin', 128, global, cpu.without) },
        votesWithBoards1024: { value: ours('rankshard', 1024, many), peer: peer(1024) },
      });
      // The first of each is the warm-up.
      return { ...rows, cpuWithBoards: figuresOf({ value: cpu.with.slice(1), limit: cpu.without.slice(1) }) };
    },

    /** The voter has rated the photos that come first, those with the fewest votes. */
    async next(stage) {
      const cluster = await stage.rankshard();
      const { client, api } = cluster;
      const voter = 'diligent';
      const ids = stage.gallery.fewestVotes(Math.min(100_000, options.photos / 10));
      await pMap(ids, (id) => client.vote(formatPhotoId(id), voter, 3), { concurrency: 1024 });
      await cluster.caughtUp();
      const ask = async () => 1000 * (await secondsFor(() => api.get(`/v1/next?voter=${voter}`)));
      const firstNext = beside(await ask(), 10 + options.photos / 1000);
      return {
        firstNext,
        next: await inRounds({ value: async (seconds) => median(await sampleFor(seconds * runLength, ask)) }),
      };
    },
  },
};

function onEachBoard<Work extends 'Rank' | 'Page'>(
  kinds: Record<Kind, Board>,
  work: Work,
  trialsOf: (board: Board, index: number) => Trials,
) {
  const rows = Object.entries(kinds).map(([kind, board], index) => [kind + work, trialsOf(board, index)]);
  return rowsInRounds<`${Kind}${Work}`>(Object.fromEntries(rows), runLength);
}

function whileReading<Value>(ranking: Ranking, boards: Board[], work: () => Promise<Value>): Promise<Value> {
  let reads = 0;
  return withSteadyCalls(boards.length, () => ranking.top(boards[reads++ % boards.length]!), work);
}
