import { type BoardSpec, boardSpec } from '../../core/board-spec.ts';
import type { Board, LiveBoard } from './board.ts';
import type { Row } from './row-index.ts';
import type { UserBoard } from './user-board.ts';

export type BoardKind = 'photos' | 'users';

/** A board that a proxy keeps, or is about to build. */
export interface KeptBoard {
  readonly spec: BoardSpec;
  readonly name: string;
  readonly family: Family;
  /** From the start of its build on. */
  board: LiveBoard | undefined;
  /** Until it is built. */
  building: Promise<void> | undefined;
  reads: number;
  readAtMs: number;
  builtAtMs: number;
}

/** The boards of one tag, or of all photos. */
export class Family {
  readonly boards: Map<string, KeptBoard> = new Map();
  /** All its photos that are not hidden, newest first. The other boards are built from this one, and a vote cannot move it. */
  latest: Board | undefined;
  others: LiveBoard[] = [];
}

/** Rolling a board past more photos than this would hold up other requests, so it is built again instead. */
const maxExpiring = 10_000;

/** The boards that a proxy keeps, and the way by which a change reaches those that it touches. */
export class Boards {
  readonly #ofAll = new Family();
  readonly #byTag = new Map<string, Family>();

  get all(): KeptBoard[] {
    return [this.#ofAll, ...this.#byTag.values()].flatMap(({ boards }) => [...boards.values()]);
  }

  get tags(): string[] {
    return [...this.#byTag.keys()];
  }

  get bytes(): number {
    return this.all.reduce((sum, { board }) => sum + (board?.bytes ?? 0), 0);
  }

  /** A board of photos, if it is built. Use it at once: it may be dropped in any later turn of the event loop. */
  photos(spec: BoardSpec): Board | undefined {
    return this.#read(this.find('photos', spec)) as Board | undefined;
  }

  /** The same for a board of photographers. */
  users(spec: BoardSpec): UserBoard | undefined {
    return this.#read(this.find('users', spec)) as UserBoard | undefined;
  }

  /** The board of all that have a tag, which exists for as long as any other of that tag does. */
  membersOf(tag: string): Board | undefined {
    return this.#byTag.get(tag)?.latest;
  }

  find(kind: BoardKind, spec: BoardSpec): KeptBoard | undefined {
    return this.#familyOf(spec.tag)?.boards.get(nameOf(kind, spec));
  }

  /** Makes the entry of a board that is yet to be built. */
  add(kind: BoardKind, spec: BoardSpec): KeptBoard {
    const family = this.#familyOf(spec.tag) ?? new Family();
    if (spec.tag !== undefined) this.#byTag.set(spec.tag, family);
    const name = nameOf(kind, spec);
    const readAtMs = performance.now();
    const kept = {
      spec,
      name,
      family,
      board: undefined,
      building: undefined,
      reads: 0,
      readAtMs,
      builtAtMs: Infinity,
    };
    family.boards.set(name, kept);
    return kept;
  }

  /** From now on, the board hears of every change. */
  attach(kept: KeptBoard, board: LiveBoard): void {
    kept.board = board;
    if (kept.name === latestName) kept.family.latest = board as Board;
    else kept.family.others.push(board);
  }

  /** A tag's other boards go with its `latest`. */
  drop({ spec, name, family, board }: KeptBoard): void {
    family.boards.delete(name);
    family.others = family.others.filter((other) => other !== board);
    if (name !== latestName && family.boards.size > 0) return;
    family.latest = undefined;
    if (spec.tag !== undefined && this.#byTag.get(spec.tag) === family) this.#byTag.delete(spec.tag);
  }

  /** Takes the photos that have grown too old off a rolling board. Returns false if it dropped the board instead. */
  roll(kept: KeptBoard): boolean {
    const board = kept.board as LiveBoard;
    const { span } = board;
    const sinceMs = span.dueSinceMs;
    if (sinceMs <= span.sinceMs) return true;
    const latest = kept.family.latest as Board;
    const [start, end] = [latest.countSince(sinceMs), latest.countSince(span.sinceMs)];
    if (end - start > maxExpiring) {
      this.drop(kept);
      return false;
    }
    for (const row of latest.slice(start, end)) board.leave(row);
    span.sinceMs = sinceMs;
    return true;
  }

  /** Call before a photo's row changes, with every tag that it may have. */
  leave(row: Row, tags: readonly string[], isVote: boolean, isEntry = false): void {
    this.#forEachFamily(tags, isEntry, ({ latest, others }) => {
      if (others.length > 0 && (isVote || (latest as Board).has(row))) {
        for (const board of others) board.leave(row);
      }
      if (!isVote) latest?.leave(row);
    });
  }

  /** Call after a photo's row has changed. */
  enter(row: Row, tags: readonly string[], isVote: boolean, isEntry = false): void {
    this.#forEachFamily(tags, isEntry, ({ latest, others }) => {
      if (!isVote) latest?.enter(row);
      for (const board of others) board.enter(row);
    });
  }

  #forEachFamily(tags: readonly string[], isEntry: boolean, visit: (family: Family) => void): void {
    if (!isEntry) visit(this.#ofAll);
    if (this.#byTag.size === 0) return;
    for (const tag of tags) {
      const family = this.#byTag.get(tag);
      if (family) visit(family);
    }
  }

  #familyOf(tag: string | undefined): Family | undefined {
    return tag === undefined ? this.#ofAll : this.#byTag.get(tag);
  }

  #read(kept: KeptBoard | undefined): LiveBoard | undefined {
    if (!kept || kept.building || !this.roll(kept)) return undefined;
    kept.reads++;
    kept.readAtMs = performance.now();
    return kept.board;
  }
}

function nameOf(kind: BoardKind, { order, filter, hot }: BoardSpec): string {
  const isPlain = kind === 'photos' && filter === '' && hot === undefined;
  return isPlain
    ? order
    : `${kind} ${order} ${filter} ${hot?.halfLifeHours} ${hot?.scale.lowest} ${hot?.scale.highest}`;
}

export const latestName: string = nameOf('photos', boardSpec(undefined, 'latest'));
