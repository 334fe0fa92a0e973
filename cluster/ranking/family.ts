import type { BoardSpec } from '../../core/board-spec.ts';
import type { Board, LiveBoard, Move } from './board.ts';
import type { BuildPermit } from './build-permit.ts';
import type { Row } from './row-index.ts';

/** A board that a proxy keeps, or is about to build. */
export interface KeptBoard {
  readonly spec: BoardSpec;
  readonly name: string;
  readonly family: Family;
  /** From the start of its build on. */
  board: LiveBoard | undefined;
  /** Until it is built. */
  building: Promise<void> | undefined;
  /** Until it is built, if it is rationed. */
  permit: BuildPermit | undefined;
  /** These include the reads that came before it was built. */
  reads: number;
  readAtMs: number;
  builtAtMs: number;
  /** A read this long after its build ends its trial. */
  trialMs: number;
}

/** A board makes this many moves in under a millisecond. */
const maxHeld = 512;
/** Keeps the moves that a small family holds back small beside its boards. */
const maxHeldPerPhoto = 1 / 64;

/**
 * The boards of one tag, or of all photos, and the way by which a change reaches them.
 *
 * Moving a photo on a board is mostly cache misses. So the moves that votes cause are held back, until there are many or
 * a board is read, and each board then makes them in one go.
 */
export class Family {
  readonly boards: Map<string, KeptBoard> = new Map();
  /** All its photos that are not hidden, newest first. The other boards are built from this one, and a vote cannot move it. */
  latest: Board | undefined;
  readonly #isOfAllPhotos: boolean;
  /** The other boards that hear of each vote at once: those of photographers, and those that are being built. */
  #prompt: LiveBoard[] = [];
  /** The rest. */
  #deferred: Board[] = [];
  #held: Move[] = [];
  #room = 0;

  constructor(isOfAllPhotos: boolean) {
    this.#isOfAllPhotos = isOfAllPhotos;
  }

  add(board: LiveBoard): void {
    this.#prompt.push(board);
  }

  /** From now on a board, which has been built, is current only after `settle`. */
  defer(board: Board): void {
    this.settle();
    this.remove(board);
    this.#deferred.push(board);
  }

  remove(board: LiveBoard | undefined): void {
    this.#prompt = this.#prompt.filter((other) => other !== board);
    this.#deferred = this.#deferred.filter((other) => other !== board);
  }

  /** Call before a vote changes a photo's row. */
  beforeVote(row: Row): void {
    if (this.#prompt.length > 0 && this.#has(row)) for (const board of this.#prompt) board.leave(row);
  }

  afterVote(move: Move): void {
    if (this.#prompt.length > 0 && this.#has(move.row))
      for (const board of this.#prompt) board.enter(move.row);
    if (this.#deferred.length > 0 && this.#held.push(move) > this.#room) this.settle();
  }

  /** Call before any other change to the row of a photo that may be here. */
  leave(row: Row): void {
    this.settle();
    const others = [...this.#prompt, ...this.#deferred];
    if (others.length > 0 && this.latest?.has(row)) for (const board of others) board.leave(row);
    this.latest?.leave(row);
  }

  /** Call after that change, if the photo belongs here. */
  enter(row: Row): void {
    this.settle();
    this.latest?.enter(row);
    for (const board of [...this.#prompt, ...this.#deferred]) board.enter(row);
  }

  /** Makes the moves that are held back. */
  settle(): void {
    if (this.#held.length === 0) return;
    const moves = this.#held.filter(({ row }) => this.#has(row));
    this.#held = [];
    this.#room = Math.min((this.latest?.total ?? 0) * maxHeldPerPhoto, maxHeld);
    for (const board of this.#deferred) board.move(moves);
  }

  /** For a moment in which nobody waits: settles now, if that will soon be due anyway. */
  settleEarly(): void {
    if (this.#held.length >= this.#room / 2) this.settle();
  }

  /** A photo with the tag is missing only if the tag's entries are damaged. Its boards must then leave it out too. */
  #has(row: Row): boolean {
    return this.#isOfAllPhotos || (this.latest?.has(row) ?? false);
  }
}
