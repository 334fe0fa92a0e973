import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { listPhotographers, standingsOfUsers } from '../../cluster/ranking/queries/photographers.ts';
import { photosOf, pick, selectPage, selectWindow } from '../../cluster/ranking/queries/selections.ts';
import { histogramFor, standingsOf } from '../../cluster/ranking/queries/standings.ts';
import { Snapshot } from '../../cluster/ranking/view/snapshot.ts';
import { photoId } from '../../core/photo-id.ts';
import { parseQuery } from '../../core/query.ts';
import { defer } from '../support/cleanup.ts';
import { emptyEngine } from './engine.ts';
import {
  boardOf,
  hourMs,
  latestOf,
  photographersOf,
  randomQuery,
  ranksPhotographers,
} from './plain-queries.ts';
import { seededRandom } from './support.ts';

const scale = { lowest: -10_000, highest: 20_000 };
const rules = { scale, halfLifeHours: 24 };
const tags = Array.from({ length: 40 }, (_, n) => `t${n}`);

// Enough photos for several blocks, for sets of both kinds, and for offsets that need a search.
test.each([
  ['no boards', Infinity, 1],
  ['a board for every query', 0, 2],
  ['boards where they pay', 0.5, 3],
])(
  'with %s, queries agree with a plain sort at their start, while photos change',
  async (_, costPerRow, seed) => {
    const random = seededRandom(seed);
    const { view, state, evaluator, counts, photos, write } = emptyEngine(tags);
    const startMs = 1.8e12;
    let nowMs = startMs;
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => nowMs);
    defer(() => clock.mockRestore());
    const skewed = (below: number) => Math.floor((below + 1) ** (random(1000) / 1000)) - 1;
    const names = {
      tag: () => tags[skewed(tags.length)],
      user: () => `u${skewed(3000)}`,
      time: (hours: number) => new Date(startMs - (hours + random(19)) * hourMs).toISOString(),
    };
    const someTags = () => [...new Set([names.tag(), names.tag()])];
    const someTime = () => startMs - random(200) * (hourMs / 4) + 7000 * random(2);
    const tally = (votes = skewed(12)) => {
      const points = 10_000 * (random(3 * votes + 1) - votes);
      // A prior of two votes of 1, so that the rating is not the average.
      return { votes, points, rating: votes ? Math.floor((points + 20_000) / (votes + 2) + 0.5) : null };
    };
    const ids: number[] = [];
    function add() {
      const user = names.user();
      ids.push(photoId(Number(user.slice(1)) % 20, ids.length + 1));
      write(ids.at(-1)!, { user, tags: someTags(), addedMs: someTime(), ...tally() });
    }
    function change() {
      const [id, kind] = [ids[random(ids.length)], random(12)];
      if (kind === 0 || !photos.has(id)) return add();
      write(
        id,
        [undefined, undefined, { tags: someTags() }, { hidden: random(3) === 0 }, { addedMs: someTime() }][
          kind
        ] ?? (kind > 1 ? tally() : undefined),
      );
    }
    for (let n = 0; n < 7000; n++) add();
    evaluator.cache.costPerRow = costPerRow;
    if (costPerRow < Infinity) await evaluator.cache.buildGlobal();

    /** Half of the evaluations have the photos change at each of their pauses. */
    let rewinds = 0;
    view.evaluate = (_asker, _queries, evaluation) => {
      const [steps, snapshot, changes] = [evaluation(evaluator), new Snapshot(), 3 * random(2)];
      state.snapshots.add(snapshot);
      while (true) {
        rewinds += Number(!snapshot.isCurrent);
        const { done, value } = state.asOf(snapshot, () => steps.next());
        if (done) return state.snapshots.delete(snapshot) && value;
        for (let n = 0; n < changes; n++) change();
      }
    };
    const brief = (items) => items.map(({ id, rank, votes, points }) => `${id} ${rank} ${votes} ${points}`);
    const inOrder = (items, order) => (order === 'asc' ? items.toReversed() : items);

    async function comparePages(given, listOf, ownOrder?) {
      const query = parseQuery(given, rules, ownOrder);
      const [order, limit] = [random(3) ? undefined : 'asc', 1 + random(30)];
      const read = (more) =>
        pick(view, '', query, selectPage(query, { limit, order, ...more }), (ranked, state) => ({
          items: photosOf(ranked, state),
          next: ranked.next,
        }));
      const all = inOrder(listOf([...photos.values()], given, scale), order);
      const offset = [0, random(50), random(all.length + 9)][random(3)];
      const before = new Map(photos);
      const { items, next } = await read({ offset });
      const why = JSON.stringify({ ...given, ownOrder, order, offset, limit });
      expect(brief(items), why).toEqual(brief(all.slice(offset, offset + limit)));
      expect(next !== null, why).toBe(all.length > offset + limit);

      const last = items.at(-1)?.id;
      if (next === null || photos.get(last) !== before.get(last)) return;
      const later = inOrder(listOf([...photos.values()], given, scale), order);
      const start = later.findIndex(({ id }) => id === last) + 1;
      expect(brief((await read({ cursor: next })).items), why).toEqual(
        brief(later.slice(start, start + limit)),
      );
    }

    async function compareRanks(given) {
      const [query, why] = [parseQuery(given, rules), JSON.stringify(given)];
      let board = boardOf([...photos.values()], given, scale);
      const asked = [...board.slice(0, 1), board[random(board.length)], photos.get(ids[random(ids.length)])]
        .filter((photo) => photo)
        .map(({ id }) => id);
      expect(await standingsOf(view, '', query, asked, true), why).toMatchObject(
        asked.map((id) => {
          const { rank = null, ties = null } = board.find((photo) => photo.id === id) ?? {};
          return { rank, ties, total: board.length };
        }),
      );

      const order = random(2) ? undefined : 'asc';
      board = inOrder(boardOf([...photos.values()], given, scale), order);
      if (board.length === 0) return;
      const at = [0, board.length - 1, random(board.length)][random(3)];
      const start = Math.max(0, Math.min(at - 3, board.length - 6));
      const select = selectWindow(board[at].id, { limit: 6, order }, true);
      expect(brief(await pick(view, '', query, select, photosOf)), why).toEqual(
        brief(board.slice(start, start + 6)),
      );

      if (given.sort !== 'rating') return;
      board = boardOf([...photos.values()], given, scale);
      expect(
        (await histogramFor(view, '', query, 3)).items.map(({ count }) => count),
        why,
      ).toEqual(
        [-1, 0, 1].map(
          (from) => board.filter(({ rating }) => Math.min(Math.floor(rating / 10_000), 1) === from).length,
        ),
      );
    }

    async function comparePhotographers(given) {
      const [query, why] = [parseQuery(given, rules), JSON.stringify(given)];
      const order = random(3) ? undefined : 'asc';
      let all = inOrder(photographersOf([...photos.values()], given), order);
      const offset = random(2) * random(all.length);
      expect((await listPhotographers(view, '', query, { limit: 9, offset, order })).items, why).toEqual(
        all.slice(offset, offset + 9).map(({ ties: _, ...user }) => user),
      );
      all = photographersOf([...photos.values()], given);
      const user = names.user();
      expect(await standingsOfUsers(view, '', query, [user]), why).toMatchObject([
        { rank: null, ...all.find((other) => other.user === user), total: all.length },
      ]);
    }

    const followed = () => Array.from({ length: 300 }, () => `u${random(1500)}`);
    const queries = Array.from({ length: 50 }, () => randomQuery(random, names));
    for (let round = 0; round < 3; round++) {
      for (const given of queries) {
        await comparePages(given, boardOf);
        await comparePages(given, latestOf, 'latest');
        if (round === 0) await comparePages({ ...given, user: followed() }, latestOf, 'latest');
        await compareRanks(given);
        if (ranksPhotographers(given.sort)) await comparePhotographers(given);
        // Boards are built meanwhile.
        for (let turn = 0; turn < 10; turn++, change()) await nextTurn();
      }
      while (state.boards.all.some(({ isBuilt }) => !isBuilt)) await nextTurn(change());
      nowMs += 2.1 * hourMs;
      evaluator.sweep();
    }
    expect(rewinds).toBeGreaterThan(100);
    expect(counts.hits > 100).toBe(costPerRow < Infinity);
  },
);
