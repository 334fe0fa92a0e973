import { Type } from '@sinclair/typebox';
import type { BoardSpec } from '../../core/board-spec.ts';
import { Cursors, type Page } from '../../core/cursor.ts';
import { toStars } from '../../core/rating.ts';
import type { RankedUser, UserStanding } from '../../core/schemas/users.ts';
import type { Tie } from '../../core/standing.ts';
import { prefetch } from './prefetch.ts';
import type { PageQuery } from './selections.ts';
import type { Photographer, UserBoard } from './user-board.ts';
import type { View } from './view.ts';
import { whenBuilt } from './when-built.ts';

const cursors = new Cursors(Type.Tuple([Type.Number(), Type.String()]));

/** A page of the photographers' ranking. */
export function listPhotographers(
  view: View,
  spec: BoardSpec,
  { limit, cursor, offset = 0 }: PageQuery,
): Promise<Page<RankedUser>> {
  const scope = ['users', spec.tag, spec.order, spec.filter];
  const after = cursors.parse(scope, cursor);
  return withUsers(view, spec, (board) => {
    const start = after ? board.positionAfter(...after) : offset;
    const found = board.slice(start, start + limit + 1);
    const { items, next } = cursors.page(scope, found, limit, ({ value, user }) => [value as number, user]);
    let rank = 0;
    return {
      next,
      items: items.map((sums, index) => {
        if (index === 0) rank = 1 + (board.tieOf(sums) as Tie).above;
        else if (sums.value !== items[index - 1]?.value) rank = 1 + start + index;
        const { user, rating, votes, photos } = sums;
        return { user, rank, rating: toStars(rating), votes, photos };
      }),
    };
  });
}

/** The places of photographers, in order. Every user has an answer, with a null rank if they are not on the board. */
export function standingsOfUsers(
  view: View,
  spec: BoardSpec,
  users: readonly string[],
): Promise<UserStanding[]> {
  return withUsers(view, spec, (board) => {
    // Each pass is a short loop, so that its cache misses overlap.
    const found = users.map((user) => board.find(user));
    for (const sums of found) prefetch(sums?.value ?? 0);
    return users.map((user, index) => standingOn(board, user, found[index]));
  });
}

function standingOn(board: UserBoard, user: string, sums: Readonly<Photographer> | undefined): UserStanding {
  const { rating = null, votes = 0, photos = 0 } = sums ?? {};
  const tie = sums && board.tieOf(sums);
  const [rank, ties] = tie ? [tie.above + 1, tie.size] : [null, null];
  return { user, rank, rating: toStars(rating), votes, photos, ties, total: board.total };
}

function withUsers<Result>(view: View, spec: BoardSpec, use: (board: UserBoard) => Result): Promise<Result> {
  return whenBuilt(
    () => view.state.boards.users(spec),
    () => view.build('users', spec),
    use,
  );
}
