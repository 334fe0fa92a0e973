import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cacheUse, keepWithinBudget } from '../../cluster/ranking/queries/budget.ts';
import { photosOf, pick, selectPage } from '../../cluster/ranking/queries/selections.ts';
import { parseQuery } from '../../core/query.ts';
import { emptyEngine } from './engine.ts';

const rules = { scale: { lowest: 10_000, highest: 50_000 }, halfLifeHours: 24 };
const everything = parseQuery({}, rules);

/** Work that is too costly to run at once, and takes this many turns. */
function costly(turns: number, onTurn = () => {}) {
  return function* () {
    yield 1e9;
    for (let turn = 0; turn < turns; turn++) {
      onTurn();
      for (const endMs = performance.now() + 1.5; performance.now() < endMs; );
      yield 0;
    }
    return turns;
  };
}

function withPhotos(count: number, tags: string[] = []) {
  const engine = emptyEngine(tags);
  for (let id = 1; id <= count; id++)
    engine.write(id, { tags: tags.slice(0, 2), addedMs: id, rating: 30_000, votes: 1, points: 30_000 });
  const read = (given: object) => {
    const query = parseQuery(given, rules);
    return pick(engine.view, '', query, selectPage(query, { limit: 3 }), (ranked, state) =>
      photosOf(ranked, state).map(({ id }) => id),
    );
  };
  const built = async () => {
    while (engine.state.boards.all.some(({ isBuilt }) => !isBuilt)) await nextTurn();
    return engine.state.boards.all.map(({ query }) => `${query.tags} ${query.order}`);
  };
  return { ...engine, read, built };
}

test("one key's costly queries hold up neither another key's, nor its own cheap ones", async () => {
  const { view, read } = withPhotos(10);
  const ended: string[] = [];
  const ask = async (key: string) =>
    ended.push(`${key} ${await view.evaluate(key, [everything], costly(3))}`);
  const asked = [...Array(8).fill(''), 'other'].map(ask);
  expect(read({ sort: 'votes' })).toEqual([1, 2, 3]);
  await Promise.all(asked);
  expect(ended.indexOf('other 3')).toBeLessThan(3);
});

test("a query that names users never has a board's key, whatever their checksum", () => {
  const keyOf = (more: object) => parseQuery({ tag: ['a', 'b'], ...more }, rules).key;
  expect(keyOf({ notUser: '\u0001' })).not.toBe(keyOf({}));
  expect(keyOf({ user: ['ann', 'bob'] })).toBe(keyOf({ user: ['bob', 'ann', 'bob'] }));
  expect(keyOf({ user: ['ann', 'bob'] })).not.toBe(keyOf({ user: ['anb', 'bon'] }));
});

test('a pause of the whole process is not paid back as a rest', async () => {
  const { view } = withPhotos(1);
  const [now, timers] = [performance.now.bind(performance), vi.spyOn(globalThis, 'setTimeout')];
  let pausedMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + pausedMs);
  const busy = vi
    .spyOn(performance, 'eventLoopUtilization')
    .mockReturnValue({ active: 50, idle: 0, utilization: 1 });
  onTestFinished(() => void [timers, clock, busy].map((spy) => spy.mockRestore()));
  await view.evaluate(
    '',
    [everything],
    costly(4, () => (pausedMs += 500)),
  );
  const restsMs = timers.mock.calls.map(([, ms]) => ms);
  expect(restsMs).toContain(20);
  expect(restsMs).not.toContainEqual(expect.toSatisfy((ms: number) => ms >= 1000));
});

test('a paused query sees one moment, while votes are applied between its turns', async () => {
  const { view, state, write } = withPhotos(1);
  const seen = new Set<number>();
  let [votes, hasEnded] = [1, false];
  const query = view.evaluate(
    '',
    [everything],
    costly(20, () => seen.add(state.table.votes(0))),
  );
  void query.then(() => (hasEnded = true));
  for (; !hasEnded; await nextTurn()) write(1, { votes: ++votes });
  expect(seen.size).toBe(1);
  expect(votes - [...seen][0]).toBeGreaterThan(10);
  expect([state.table.votes(0), state.snapshots.size]).toEqual([votes, 0]);
});

test('queries that never repeat get no board, a popular one does, and it goes once only votes use it', async () => {
  const { read, built, write, evaluator } = withPhotos(2000);
  await evaluator.cache.buildGlobal();
  for (let n = 0; n < 300; n++) await read({ since: new Date(n).toISOString() });
  expect(await built()).toEqual([' latest', ' rating']);
  for (let n = 0; n < 100; n++) await read({ sort: 'votes' });
  expect(await built()).toContain(' votes');

  for (const isRead of [true, false]) {
    for (let votes = 2; votes < 4000; votes++) {
      write(1 + (votes % 2000), { votes });
      if (isRead && votes % 10 === 0) await read({ sort: 'votes' });
      if (votes % 100 === 0) evaluator.sweep();
    }
    expect((await built()).includes(' votes')).toBe(isRead);
  }
});

test('empty tags soon go, and over the budget so do the boards and tags that were read least recently', async () => {
  const { state, read, built, evaluator } = withPhotos(2000, ['old', 'new', 'empty']);
  evaluator.cache.costPerRow = 0;
  await read({ tag: 'old' });
  for (let second = 0; second < 12; second++) {
    await read({ tag: 'new' });
    await built();
    keepWithinBudget(state);
  }
  await evaluator.cache.buildGlobal();
  expect([...state.tags.keys(), ...(await built())]).toEqual([
    'old',
    'new',
    'old rating',
    'new rating',
    ' latest',
    ' rating',
  ]);
  const { tags, boards } = cacheUse(state);
  // Documents get an eighth, and the rest holds one of the two tags with its board.
  keepWithinBudget(state, (((tags + boards) / 2) * 8) / 7 + 1);
  expect([...state.tags.keys(), ...(await built())]).toEqual(['new', 'new rating', ' latest', ' rating']);
});

test.each([
  ['push out an idle board if all of them fit', 2000, []],
  ['make room for it if they do not', 20_000, [' votes']],
])('documents %s', async (_, photos, kept) => {
  const { state, read, built, evaluator } = withPhotos(photos);
  evaluator.cache.costPerRow = 0;
  await read({ sort: 'votes' });
  await built();
  const stored = { hidden: false, rating: 30_000, votes: 1, points: 30_000, stars: [], detailsJson: '{}' };
  const ids = Array.from({ length: 2000 }, (_, n) => n + 1);
  const found = new Map(ids.map((id) => [id, { ...stored, id, addedMs: id }]));
  await state.documents.load(ids, async () => ({ photos: found, positions: [] }), true);
  const { boards, documents } = cacheUse(state);
  // With the pages, it is one byte short.
  const budget = 2 * documents + boards;
  vi.spyOn(state.pages, 'bytes', 'get').mockReturnValue(documents + 1);
  keepWithinBudget(state, budget);
  expect([await built(), state.documents.bytes === documents]).toEqual([kept, kept.length === 0]);
});
