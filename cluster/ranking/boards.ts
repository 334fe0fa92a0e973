import { LRUCache } from 'lru-cache';
import { type BoardSpec, boardSpec } from '../../core/board-spec.ts';
import { Board, type LiveBoard } from './board.ts';
import { Family, type KeptBoard } from './family.ts';
import type { UserBoard } from './user-board.ts';

export type BoardKind = 'photos' | 'users';

/** Rolling a board past more photos than this would hold up other requests, so it is built again instead. */
const maxExpiring = 10_000;
/** It is small, so that a caller who goes round many boards makes none of them popular. */
const maxMissed = 1000;

/** The boards that a proxy keeps. */
export class Boards {
  readonly ofAll: Family = new Family(true);
  readonly #byTag = new Map<string, Family>();
  /** How often each filtered board was asked for and not there. */
  readonly #misses = new LRUCache<string, number>({ max: maxMissed });

  get all(): KeptBoard[] {
    return [this.ofAll, ...this.#byTag.values()].flatMap(({ boards }) => [...boards.values()]);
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

  isBuilt(spec: BoardSpec): boolean {
    const kept = this.find('photos', spec);
    return kept !== undefined && !kept.building;
  }

  /** The board of all that have a tag, which exists for as long as any other of that tag does. */
  membersOf(tag: string): Board | undefined {
    return this.#byTag.get(tag)?.latest;
  }

  find(kind: BoardKind, spec: BoardSpec): KeptBoard | undefined {
    return this.#familyOf(spec.tag)?.boards.get(nameOf(kind, spec));
  }

  /** Notes a read of a board that is not built, and returns how many there have been. */
  countMiss(kind: BoardKind, spec: BoardSpec): number {
    if (spec.filter === '') return 0;
    const name = `${nameOf(kind, spec)} ${spec.tag ?? ''}`;
    const kept = this.find(kind, spec);
    const reads = 1 + (kept?.reads ?? this.#misses.get(name) ?? 0);
    this.#misses.set(name, reads);
    if (!kept) return reads;
    kept.reads = reads;
    kept.readAtMs = performance.now();
    return reads;
  }

  /** Makes the entry of a board that is yet to be built. */
  add(kind: BoardKind, spec: BoardSpec, reads = 0): KeptBoard {
    const family = this.#familyOf(spec.tag) ?? new Family(false);
    if (spec.tag !== undefined) this.#byTag.set(spec.tag, family);
    const name = nameOf(kind, spec);
    const readAtMs = performance.now();
    const kept = {
      spec,
      name,
      family,
      board: undefined,
      building: undefined,
      permit: undefined,
      reads,
      readAtMs,
      builtAtMs: Infinity,
      trialMs: 0,
    };
    family.boards.set(name, kept);
    return kept;
  }

  /** From now on, the board hears of every change. */
  attach(kept: KeptBoard, board: LiveBoard): void {
    kept.board = board;
    if (kept.name === latestName) kept.family.latest = board as Board;
    else kept.family.add(board);
  }

  /** From now on, the board may be read. */
  finish(kept: KeptBoard): void {
    const { board, family, permit } = kept;
    kept.building = undefined;
    kept.permit = undefined;
    kept.builtAtMs = performance.now();
    kept.trialMs = permit?.trialMs ?? 0;
    if (board instanceof Board && kept.name !== latestName) family.defer(board);
  }

  /** A tag's other boards go with its `latest`. */
  drop({ spec, name, family, board }: KeptBoard): void {
    family.boards.delete(name);
    family.remove(board);
    if (name !== latestName && family.boards.size > 0) return;
    family.latest = undefined;
    if (spec.tag !== undefined && this.#byTag.get(spec.tag) === family) this.#byTag.delete(spec.tag);
  }

  /** Has a board of photos built again on its next read, unless the tag's others depend on it. */
  forget(spec: BoardSpec): void {
    const kept = this.find('photos', spec);
    if (kept && !kept.building && kept.name !== latestName) this.drop(kept);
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
    kept.family.settle();
    for (const row of latest.slice(start, end)) board.leave(row);
    span.sinceMs = sinceMs;
    return true;
  }

  /** The families that a photo with these tags is in. An entry is not among all photos. */
  familiesOf(tags: readonly string[], isEntry: boolean): Family[] {
    const families: Family[] = isEntry ? [] : [this.ofAll];
    if (this.#byTag.size === 0) return families;
    for (const tag of tags) {
      const family = this.#byTag.get(tag);
      if (family) families.push(family);
    }
    return families;
  }

  #familyOf(tag: string | undefined): Family | undefined {
    return tag === undefined ? this.ofAll : this.#byTag.get(tag);
  }

  #read(kept: KeptBoard | undefined): LiveBoard | undefined {
    if (!kept || kept.building || !this.roll(kept)) return undefined;
    if (kept.board !== kept.family.latest) kept.family.settle();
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
