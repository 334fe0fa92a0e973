import { popularTag, tiedRating } from '../data/gallery.ts';
import type { Api } from '../load/api.ts';
import { flowingVotes, pick, pipelinedReads, reads, spreadVotes } from '../load/loads.ts';
import { type Load, rateOf, runLoad, underLoad } from '../load/wrk.ts';
import { sampleFor, secondsFor } from '../measure/clock.ts';
import { beside, type Figures, inRounds } from '../measure/rounds.ts';
import { median } from '../measure/statistics.ts';
import { onBothSides, readRates, writeRates } from '../measure/trials.ts';
import type { Stage } from '../stage.ts';
import type { Suite } from '../suite.ts';

/** The scenarios that vote come last, because votes wear the tie away. */
export const lists: Suite = {
  data: 'tagged',
  scenarios: {
    async around(stage) {
      const tied = stage.gallery.idsWhere(({ rating }) => rating === tiedRating);
      const around = (id: () => string) => reads(() => `/v1/photos/${id()}/around?limit=20`);
      return {
        around: await compareReads(
          stage,
          around(() => stage.gallery.randomId()),
        ),
        aroundInTie: await compareReads(
          stage,
          around(() => pick(tied)),
        ),
      };
    },

    async cursor(stage) {
      const { size } = stage.gallery;
      const pages = {
        shallowPage: await cursorPages(stage, Math.floor(0.05 * size)),
        pageInTie: await cursorPages(stage, offsetsInTie(stage)(0.5)),
        deepPage: await cursorPages(stage, Math.floor(0.9 * size)),
      };
      const rates = Object.values(pages).map(({ value }) => value);
      return { ...pages, slowestPage: beside(Math.min(...rates), Math.max(...rates)) };
    },

    async offset(stage) {
      const offsetAt = offsetsInTie(stage);
      const path = () => `/v1/top?offset=${offsetAt(Math.random())}`;
      await stage.expectSameReply({ method: 'GET', path: path() });
      const trials = onBothSides(stage, async (api, seconds) => {
        return 1000 * median(await sampleFor(seconds, () => secondsFor(() => api.get(path()))));
      });
      return { offsetInTie: await inRounds(trials) };
    },

    async 'tag-rank'(stage) {
      const ids = stage.gallery.idsWhere(({ tags }) => tags.includes(popularTag));
      const load = pipelinedReads(() => `/v1/photos/${pick(ids)}/rank?tag=${popularTag}`);
      return { tagRank: await compareReads(stage, load) };
    },

    async top(stage) {
      const [top, tagTop] = [
        reads(() => '/v1/top?limit=100'),
        reads(() => `/v1/top?limit=100&tag=${popularTag}`),
      ];
      await stage.expectSameReply(top.request());
      await stage.expectSameReply(tagTop.request());
      return { top: await whileVotesFlow(stage, top), tagTop: await whileVotesFlow(stage, tagTop) };
    },

    async 'tagged-votes'(stage) {
      return { taggedVotes: await inRounds(writeRates(stage, spreadVotes(stage.gallery))) };
    },
  },
};

async function compareReads(stage: Stage, load: Load): Promise<Figures> {
  await stage.expectSameReply(load.request());
  return inRounds(readRates(stage, load));
}

/** Gives the offset of the photo that is some fraction of the way through the huge tie. */
function offsetsInTie({ gallery }: Stage): (fraction: number) => number {
  const above = gallery.idsWhere(({ rating }) => rating > tiedRating).length;
  return (fraction) => above + Math.floor((fraction * gallery.size) / 5);
}

/** Each side reads the pages that follow `offset`, with its own cursors. */
async function cursorPages(stage: Stage, offset: number): Promise<Figures> {
  await stage.expectSameReply({ method: 'GET', path: `/v1/top?offset=${offset}` });
  const pathsOf = new Map<Api, string[]>();
  const trials = onBothSides(stage, async (api, seconds) => {
    const paths = pathsOf.get(api) ?? (await walk(api, offset, Math.min(500, stage.gallery.size / 500)));
    pathsOf.set(api, paths);
    return rateOf(
      await runLoad(
        api,
        reads(() => pick(paths)),
        seconds,
      ),
    );
  });
  return inRounds(trials);
}

async function walk(api: Api, offset: number, pages: number): Promise<string[]> {
  const paths = [`/v1/top?offset=${offset}`];
  while (paths.length <= pages) {
    const { next } = await api.get<{ next: string }>(paths.at(-1)!);
    paths.push(`/v1/top?cursor=${encodeURIComponent(next)}`);
  }
  return paths.slice(1);
}

function whileVotesFlow(stage: Stage, load: Load): Promise<Figures> {
  const votes = { ...flowingVotes(stage.gallery), sampleSize: 10_000 };
  const trials = onBothSides(stage, async (api, seconds) => {
    return rateOf((await underLoad(api, votes, () => runLoad(api, load, seconds))).value);
  });
  return inRounds(trials);
}
