import { Type } from '@sinclair/typebox';
import { type CursorScope, Cursors, type Page } from '../../../core/cursor.ts';
import { makeQuery, type Query } from '../../../core/query.ts';
import { toStars } from '../../../core/rating.ts';
import type { RankedUser, UserStanding } from '../../../core/schemas/users.ts';
import { tieAt } from '../../../core/standing.ts';
import type { SortedList } from '../structures/sorted-list.ts';
import { UserSums } from '../structures/user-sums.ts';
import { type UserKey, userOrdering } from '../view/orderings.ts';
import type { View } from '../view.ts';
import type { Evaluator } from './evaluator.ts';
import { takeFromList } from './listing.ts';
import type { Scan } from './scan.ts';
import { ScanListing } from './scan-listing.ts';
import type { PageParameters } from './selections.ts';
import { type OrderedListing, type PageBounds, pageOf, ranksOfRun } from './stretches.ts';
import type { Steps } from './turns.ts';

interface UserListing extends OrderedListing<UserKey> {
  readonly sums: UserSums;
  /** The query's board, if it has one. Nothing pauses then. */
  readonly kept?: SortedList;
}

const cursors = new Cursors(Type.Tuple([Type.Number(), Type.String()]));
const block = new Uint32Array(2048);

/** A page of the photographers' ranking. */
export function listPhotographers(
  view: View,
  asker: string,
  query: Query,
  { limit, cursor, offset, order }: PageParameters,
): Page<RankedUser> | Promise<Page<RankedUser>> {
  const isBackwards = order === 'asc';
  const scope: unknown[] = ['users', query.tags[0], query.order, query.range];
  if (query.names !== '' || isBackwards) scope.push(query.names, isBackwards);
  const after = cursors.parse(scope, cursor);
  const bounds = { limit, offset, after, isBackwards };
  return view.evaluate(asker, [query], (evaluator) => pageOfUsers(evaluator, query, bounds, scope));
}

function* pageOfUsers(
  evaluator: Evaluator,
  query: Query,
  bounds: PageBounds<UserKey>,
  scope: CursorScope,
): Steps<Page<RankedUser>> {
  const listing = yield* userListing(evaluator, query);
  const { sums, ordering } = listing;
  const run = yield* pageOf(listing, bounds);
  const ranks = yield* ranksOfRun(listing, run);
  const { users } = evaluator.state.table;
  return {
    items: run.items.map((item, at) =>
      describe(sums, item, users.name(sums.user(item)), ranks[at] as number),
    ),
    next: run.hasMore ? cursors.write(scope, [...ordering.keyOf(run.items.at(-1) as number)]) : null,
  };
}

/** The places of photographers, in order. Every user has an answer, with a null rank if they are not on the board. */
export function standingsOfUsers(
  view: View,
  asker: string,
  query: Query,
  names: readonly string[],
): UserStanding[] | Promise<UserStanding[]> {
  return view.evaluate(asker, [query], (evaluator) => placesOfUsers(evaluator, query, names));
}

function* placesOfUsers(evaluator: Evaluator, query: Query, names: readonly string[]): Steps<UserStanding[]> {
  const { sums, ordering, kept, count } = yield* userListing(evaluator, query);
  const items = names.map((name) => sums.itemOf(evaluator.state.table.users.find(name)));
  const isRanked = (item: number): boolean => sums.isRanked(item, query.minVotes);
  const ranking = kept ?? (yield* count(items.filter(isRanked).map(ordering.value), true));
  return items.map((item, at) => {
    const tie = isRanked(item) ? (kept?.tieOf(item) ?? tieAt(ranking, ordering.value(item))) : undefined;
    const user = describe(sums, item, names[at] as string, tie ? tie.above + 1 : null);
    return Object.assign(user, { ties: tie?.size ?? null, total: ranking.total });
  });
}

function describe(sums: UserSums, item: number, user: string, rank: number | null): RankedUser {
  const votes = sums.votes(item);
  const rating = votes === 0 ? null : toStars(sums.rating(item));
  return { user, rank, rating, votes, points: toStars(sums.points(item)), photos: sums.photos(item) };
}

/** The photographers of a query: from its board, or else by summing its photos. */
function* userListing(evaluator: Evaluator, ofPhotos: Query): Steps<UserListing> {
  const query = makeQuery({ ...ofPhotos, of: 'users' });
  const { table } = evaluator.state;
  const board = evaluator.cache.read(query);
  if (board?.sums) {
    const { sums, items } = board;
    return {
      sums,
      kept: items,
      ordering: userOrdering(table, sums, query),
      take: (stretch) => atOnce(takeFromList(items, stretch)),
      count: () => atOnce(items),
    };
  }

  const photos = yield* evaluator.photos(query).scan();
  yield table.users.count / 64;
  const sums = new UserSums(table);
  yield* photos((rows) => {
    for (let at = 0; at < rows.length; at++) sums.add(rows[at] as number, 1);
  });
  const ordering = userOrdering(table, sums, query);
  const scan: Scan = function* (visit, sift) {
    yield sums.count;
    for (let item = 0; item < sums.count; yield 0) {
      let count = 0;
      for (const end = Math.min(item + block.length, sums.count); item < end; item++)
        if (sums.isRanked(item, query.minVotes)) block[count++] = item;
      visit(block.subarray(0, sift?.(block, count) ?? count));
    }
  };
  const listing = new ScanListing(scan, sums.count, ordering);
  return {
    sums,
    ordering,
    take: (stretch) => listing.take(stretch),
    count: (values) => listing.count(values),
  };
}

// biome-ignore lint/correctness/useYield: work with no pause
function* atOnce<Result>(result: Result): Steps<Result> {
  return result;
}
