import { expect, onTestFinished, test, vi } from 'vitest';
import { Board } from '../../cluster/ranking/board.ts';
import { trimBoards } from '../../cluster/ranking/board-budget.ts';
import { Owners } from '../../cluster/ranking/owners.ts';
import { UserBoard } from '../../cluster/ranking/user-board.ts';
import type { ViewState } from '../../cluster/ranking/view-state.ts';
import { askedBy, boardSpec } from '../../core/board-spec.ts';
import type { Change } from '../../core/change.ts';
import { changeOf, emptyView, finish, seededRandom } from './support.ts';

/** Builds a board of photos as a proxy does: from the tag's `latest`, or else from the rows given. */
function buildBoard({ table, boards }: ViewState, spec, rows: number[] = [], between = () => {}) {
  const kept = boards.add('photos', spec);
  const members = kept.family.latest?.slice(0, Infinity).reverse() ?? Uint32Array.from(rows);
  const board = new Board(table, spec);
  boards.attach(kept, board);
  finish(board.build(members), between);
  boards.finish(kept);
}

// In the second run, more photos change between two steps than a step can catch up with.
test.each([
  [1, 40],
  [2, 600],
])('boards that are built while photos change end up exact (seed %i)', (seed, changesPerStep) => {
  const random = seededRandom(seed);
  const { state } = emptyView();
  const { table, boards } = state;
  const owners = new Owners();
  state.owners = owners;
  const photos = new Map<number, Change>();
  const changeOne = () => {
    const id = 1 + random(9000);
    const votes = random(4);
    const fields = {
      votes,
      rating: votes ? 10_000 * (1 + random(5)) : null,
      hidden: random(10) === 0,
      user: `u${id % 2000}`,
    };
    const change = changeOf(id, { ...fields, addedMs: random(20) === 0 ? null : random(50) });
    state.store(change);
    photos.set(id, change);
  };
  let steps = 0;
  const churn = () => {
    expect(++steps, 'a build never ends').toBeLessThan(1000);
    Array.from({ length: changesPerStep }, changeOne);
  };
  const visible = () =>
    [...photos.values()]
      .filter(({ hidden, addedMs }) => !hidden && addedMs !== null)
      .sort((a, b) => a.addedMs! - b.addedMs! || a.photo - b.photo);
  const attached = <Kept>(kind: 'photos' | 'users', spec: ReturnType<typeof boardSpec>, board: Kept) => {
    boards.attach(boards.add(kind, spec), board);
    return board;
  };
  for (let n = 0; n < 12_000; n++) changeOne();

  const [newest, spec] = [boardSpec(undefined, 'latest'), boardSpec(undefined, 'votes', { sinceMs: 10 }, 2)];
  const latest = attached('photos', newest, new Board(table, newest));
  finish(
    latest.build(
      Uint32Array.from(
        visible().toSorted((a, b) => a.photo - b.photo),
        ({ photo }) => table.rowOf(photo),
      ),
    ),
    churn,
  );
  const byVotes = attached('photos', spec, new Board(table, spec));
  finish(byVotes.build(latest.slice(0, Infinity).reverse()), churn);
  const users = attached('users', spec, new UserBoard(table, owners, spec));
  finish(users.build(latest.slice(0, latest.countSince(10))), churn);
  churn();

  const idsOn = (board: Board) => Array.from(board.slice(0, Infinity), (row) => table.id(row)).join();
  const inSpan = visible().filter(({ addedMs }) => addedMs! >= 10);
  expect(idsOn(latest)).toBe(
    visible()
      .reverse()
      .map(({ photo }) => photo)
      .join(),
  );
  expect(idsOn(byVotes)).toBe(
    inSpan
      .filter(({ votes }) => votes >= 2)
      .sort((a, b) => b.votes - a.votes)
      .map(({ photo }) => photo)
      .join(),
  );
  const sums = new Map<string, number>();
  for (const { user, votes } of inSpan) sums.set(user, (sums.get(user) ?? 0) + votes);
  expect(users.slice(0, Infinity).map(({ user, votes }) => [user, votes])).toEqual(
    [...sums].filter(([, votes]) => votes >= 2).sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)),
  );
});

test.each([1, 2])('boards show the votes that were held back, amid other changes (seed %i)', (seed) => {
  const random = seededRandom(seed);
  const { state, own } = emptyView();
  const photos = new Map<number, Change>();
  let position = 0;
  const write = (change: Change) => {
    photos.set(change.photo, change);
    own(++position, change);
  };
  const edit = (id: number) => {
    const hidden = random(20) === 0;
    const old = photos.get(id);
    const [addedMs, tags] = [random(30) === 0 ? null : random(500), !hidden && random(2) ? ['sea'] : []];
    write(changeOf(id, { kind: 'changed', addedMs, hidden, tags, oldTags: old?.tags ?? [] }));
  };
  // Some photos get several votes between two reads.
  const vote = () => {
    const old = photos.get(1 + random(random(2) ? 6000 : 30))!;
    const votes = Math.max(0, old.votes + random(3) - (random(4) === 0 ? 2 : 0));
    const rating = votes > 0 ? 10_000 + 500 * random(80) : null;
    if (old.addedMs !== null) write({ ...old, kind: 'rated', oldTags: null, votes, rating });
  };
  const votes = (count: number) => Array.from({ length: count }, vote);

  for (const tag of [undefined, 'sea']) buildBoard(state, boardSpec(tag, 'latest'));
  for (let id = 1; id <= 6000; id++) edit(id);
  const orders = {
    rating: (photo) => photo.rating,
    votes: (photo) => photo.votes,
    hot: ({ rating, votes, addedMs }) =>
      Math.log2(1 + votes * ((rating - 10_000) / 40_000)) + addedMs / 3_600_000,
  };
  const hot = { halfLifeHours: 1, scale: { lowest: 10_000, highest: 50_000 } };
  const specs = [undefined, 'sea'].flatMap((tag) => [
    boardSpec(tag, 'rating'),
    boardSpec(tag, 'hot', {}, 1, hot),
    boardSpec(tag, 'votes', { sinceMs: 100 }, 3),
  ]);
  for (const spec of specs) {
    votes(2000);
    buildBoard(state, spec, [], () => votes(20));
  }

  for (let round = 0; round < 40; round++) {
    for (let n = 0; n < 4; n++) {
      edit(1 + random(random(2) ? 6000 : 30));
      votes(random(200));
    }
    const spec = specs[random(specs.length)]!;
    const value = orders[spec.order];
    const expected = [...photos.values()]
      .filter(({ hidden, addedMs }) => !hidden && addedMs !== null && addedMs >= (spec.sinceMs ?? 0))
      .filter(({ votes, tags }) => votes >= spec.minVotes && (!spec.tag || tags.includes(spec.tag)))
      .sort((a, b) => value(b) - value(a) || a.addedMs! - b.addedMs! || a.photo - b.photo);
    const rows = state.boards.photos(spec)!.slice(0, Infinity);
    expect(Array.from(rows, (row) => state.table.id(row)).join()).toBe(
      expected.map(({ photo }) => photo).join(),
    );
  }
});

test("votes keep a photo that a tag's entries lack off all its boards", () => {
  const { state, own } = emptyView();
  const photo = (id: number, fields: object) =>
    changeOf(id, { rating: 30_000, votes: 1, tags: ['sea'], ...fields });
  own(1, photo(1, {}), photo(2, {}));
  const spec = boardSpec('sea', 'rating');
  buildBoard(state, boardSpec('sea', 'latest'), [state.table.rowOf(2)]);
  buildBoard(state, spec);
  own(2, photo(1, { kind: 'rated', rating: 40_000 }));
  expect([...state.boards.photos(spec)!.slice(0, 9)]).toEqual([state.table.rowOf(2)]);
});

test('a photo leaves a rolling board, though a vote on it is held back', () => {
  const { state, own } = emptyView();
  const clock = vi.spyOn(Date, 'now').mockReturnValue(5000);
  onTestFinished(() => clock.mockRestore());
  const photo = (id: number, fields: object) =>
    changeOf(id, { rating: 10_000 + id, votes: 1, addedMs: id, ...fields });
  const spec = boardSpec(undefined, 'rating', { ageMs: 5000 });
  for (const each of [boardSpec(undefined, 'latest'), spec]) buildBoard(state, each);
  own(1, ...Array.from({ length: 2000 }, (_, n) => photo(n + 1, {})));
  // The first vote is never held back.
  own(2, ...[2, 1].map((id) => photo(id, { kind: 'rated', rating: 50_000 })));
  clock.mockReturnValue(5002);
  const board = state.boards.photos(spec)!;
  expect([board.total, board.above(49_999), board.slice(0, Infinity).includes(state.table.rowOf(1))]).toEqual(
    [1999, 1, false],
  );
});

test("a photographer's rating is exact where rating × votes adds up to more than a double holds", () => {
  const { state } = emptyView();
  const spec = boardSpec(undefined, 'rating');
  state.owners = new Owners();
  const users = new UserBoard(state.table, state.owners, spec);
  buildBoard(state, boardSpec(undefined, 'latest'));
  state.boards.attach(state.boards.add('users', spec), users);
  finish(users.build(new Uint32Array()));
  const store = (id: number, fields: object) => state.store(changeOf(id, fields));

  store(1, { rating: 30_001, votes: 1 });
  for (let id = 2; id < 200; id++) store(id, { rating: 99_999, votes: 2 ** 31 - 1 });
  expect(users.find('u')).toMatchObject({ rating: 99_999, photos: 199 });
  for (let id = 2; id < 200; id++) store(id, { addedMs: null });
  expect(users.find('u')).toMatchObject({ rating: 30_001, votes: 1, photos: 1 });
});

test('sort=hot weighs a rating by its place on the scale', () => {
  const { table } = emptyView().state;
  const row = table.store(1, changeOf(1, { rating: 50_000, votes: 6, addedMs: 48 * 3_600_000 }));
  const valueOn = (lowest: number, highest: number) =>
    new Board(
      table,
      boardSpec(undefined, 'hot', {}, 1, { halfLifeHours: 24, scale: { lowest, highest } }),
    ).value(row);
  expect([valueOn(10_000, 50_000), valueOn(0, 100_000)]).toEqual([Math.log2(7) + 2, 4]);
});

test('boards that were read once make way for each other, and never for one that is read again and again', () => {
  const { boards } = emptyView().state;
  const keep = (sinceMs: number, reads: number, size: object) => {
    const kept = Object.assign(boards.add('photos', boardSpec(undefined, 'rating', { sinceMs })), {
      reads,
      readAtMs: performance.now(),
    });
    boards.attach(kept, { photos: 0, bytes: 0, ...size });
  };
  keep(0, 1000, { photos: 100_000, bytes: 100e6 });
  for (let n = 1; n <= 20; n++) keep(n, 1, { photos: 50_000 });
  trimBoards(boards, 100_000);
  expect(boards.all.map(({ spec }) => spec.sinceMs)).toEqual([0, 19, 20]);

  keep(21, 1000, { bytes: 100e6 });
  trimBoards(boards, 100_000);
  expect(boards.all.map(({ spec }) => spec.sinceMs)).toEqual([19, 20, 21]);
});

test.each([
  ['large', 50_000],
  ['tiny', 1],
])("one key's endless %s boards leave another key's new board its trial", (_size, photos) => {
  const { boards } = emptyView().state;
  const keep = (keyHash: string, sinceMs: number, photos: number) => {
    const spec = askedBy(boardSpec(undefined, 'rating', { sinceMs }), { keyHash, role: 'read' });
    const kept = boards.add('photos', spec, 1);
    boards.attach(kept, { photos, bytes: 0 });
    return kept;
  };
  const calm = keep('calm', 0, 100_000);
  const flood = Array.from({ length: 300 }, (_, n) => keep('flood', n + 1, photos));
  trimBoards(boards, 100_000);
  expect([calm, flood[0], flood[299]].map((kept) => boards.all.includes(kept))).toEqual([true, false, true]);
});

test('a board that was in use for just a moment is on trial again when it has been idle for longer', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const { boards } = emptyView().state;
  [60_000, 2000, 2000, 2000].forEach((usedMs, sinceMs) => {
    const kept = boards.add('photos', boardSpec(undefined, 'rating', { sinceMs }), 1000);
    boards.attach(Object.assign(kept, { builtAtMs: kept.readAtMs - usedMs }), { photos: 100_000, bytes: 0 });
    vi.advanceTimersByTime(1);
  });
  const keptAfter = (ms: number) => {
    vi.advanceTimersByTime(ms);
    trimBoards(boards, 100_000);
    return boards.all.map(({ spec }) => spec.sinceMs);
  };
  expect([keptAfter(17_000), keptAfter(2000)]).toEqual([
    [0, 1, 2, 3],
    [0, 3],
  ]);
});

test("a photo that loses a tag before the table has it stays off that tag's board", () => {
  const { state, fromFeed } = emptyView();
  const spec = boardSpec('sea', 'latest');
  const board = new Board(state.table, spec);
  state.boards.attach(state.boards.add('photos', spec), board);
  fromFeed(
    1,
    changeOf(1, { kind: 'changed', oldTags: ['sea'] }),
    changeOf(2, { kind: 'changed', tags: ['sea'], oldTags: ['sea'] }),
  );
  finish(board.build(Uint32Array.of(state.table.rowOf(1), state.table.rowOf(2))));
  expect(Array.from(board.slice(0, 9), (row) => state.table.id(row))).toEqual([2]);
});
