import type { Board } from '../cluster/boards/board.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { parseTag } from '../core/tag.ts';

export interface BoardQuery {
  readonly tag?: string;
  readonly fresh?: boolean;
}

/** The board that a query names, as it is now. */
export function boardOf(cluster: Cluster, { tag }: BoardQuery): Board {
  return cluster.board(tag === undefined ? undefined : parseTag(tag));
}

/** The board that a query names, once it is as fresh as the query asks. */
export async function readyBoard(cluster: Cluster, query: BoardQuery): Promise<Board> {
  const board = boardOf(cluster, query);
  if (query.fresh) await board.catchUp();
  return board;
}
