import { type BoardSpec, boardSpec } from '../../core/board-spec.ts';
import { slotCount } from '../../core/hash.ts';
import { Board } from './board.ts';
import { trimBoards } from './board-budget.ts';
import { type BoardKind, latestName } from './boards.ts';
import { BuildPermit } from './build-permit.ts';
import { BuildPolicy } from './build-policy.ts';
import type { KeptBoard } from './family.ts';
import type { Loader } from './loader.ts';
import type { PhotoTable } from './photo-table.ts';
import { StepRunner } from './step-runner.ts';
import { inSpans, type Steps } from './steps.ts';
import { readTagMembers } from './tag-members.ts';
import { TimeSpan } from './time-span.ts';
import { UserBoard } from './user-board.ts';
import type { ViewState } from './view-state.ts';

/** Boards of up to this many photos have a queue of their own, so that they never wait for a large one. */
const smallBoard = 30_000;
/** The boards are trimmed after this much building, and also once a second. */
const trimEveryMs = 20;

/** Builds a state's boards on first use. */
export class BoardBuilder {
  readonly #state: ViewState;
  readonly #loader: Loader;
  readonly #runners: Record<'small' | 'large', StepRunner>;
  readonly #policy = new BuildPolicy();
  #untrimmedMs = 0;

  constructor(state: ViewState, loader: Loader) {
    this.#state = state;
    this.#loader = loader;
    this.#runners = { small: new StepRunner(loader.signal), large: new StepRunner(loader.signal) };
  }

  /** Returns once a board has been built. Callers share one build. */
  async build(kind: BoardKind, spec: BoardSpec): Promise<void> {
    const { boards } = this.#state;
    const known = boards.find(kind, spec);
    if (known && !known.building) return;
    const reads = boards.countMiss(kind, spec);
    const allowance = spec.asker && this.#policy.allowanceOf(spec.asker, reads);
    if (!known) return this.#start(kind, spec, reads, allowance && new BuildPermit(allowance));
    if (allowance) known.permit?.consider(allowance);
    return known.building;
  }

  /** Keeps the boards within their budget, and rolls those that nobody is reading. */
  trim(): void {
    const { boards, table } = this.#state;
    this.#untrimmedMs = 0;
    trimBoards(boards, table.rowCount);
    for (const kept of boards.all) if (!kept.building) boards.roll(kept);
  }

  #start(kind: BoardKind, spec: BoardSpec, reads: number, permit: BuildPermit | undefined): Promise<void> {
    const { boards } = this.#state;
    if (this.#untrimmedMs > trimEveryMs) this.trim();
    const kept = boards.add(kind, spec, reads);
    kept.permit = permit;
    kept.building = (kept.name === latestName ? this.#buildLatest(kept) : this.#buildOther(kind, kept))
      .then(
        () => boards.finish(kept),
        (error) => {
          boards.drop(kept);
          throw error;
        },
      )
      .finally(() => permit?.allowance.leave());
    return kept.building;
  }

  async #buildLatest(kept: KeptBoard): Promise<void> {
    const { boards, table } = this.#state;
    const { tag } = kept.spec;
    if (tag === undefined) await this.#loader.loadedAll();
    const board = new Board(table, kept.spec);
    boards.attach(kept, board);
    const ids = tag === undefined ? undefined : await readTagMembers(this.#loader, this.#state, tag);

    function* steps(): Steps {
      yield* board.build(yield* ids ? rowsOf(table, ids) : allRows(table));
    }
    await this.#run(kept, ids?.length ?? table.rowCount, steps());
  }

  async #buildOther(kind: BoardKind, kept: KeptBoard): Promise<void> {
    const { boards, table } = this.#state;
    const { spec } = kept;
    await this.build('photos', boardSpec(spec.tag, 'latest'));
    const owners = kind === 'users' ? await this.#loader.loadedOwners() : undefined;
    const latest = kept.family.latest as Board;
    const positionsOf = ({ sinceMs, untilMs }: TimeSpan): [start: number, end: number] => [
      latest.countSince(untilMs),
      latest.countSince(sinceMs),
    ];
    const [start, end] = positionsOf(new TimeSpan(spec));

    // The board is made only when its turn comes, since from then on every vote costs it something.
    function* steps(): Steps {
      kept.permit?.allowance.assertTimeLeft();
      // Reading a chunk sorts it. That is done in steps first, so that the whole slice below blocks no request.
      yield* inSpans(end - start, (from, to) => void latest.slice(start + from, start + to));
      const board = owners ? new UserBoard(table, owners, spec) : new Board(table, spec);
      boards.attach(kept, board);
      yield* board.build(latest.slice(...positionsOf(board.span)).reverse());
    }
    await this.#run(kept, end - start, steps());
  }

  #run(kept: KeptBoard, size: number, steps: Steps): Promise<void> {
    return this.#runners[size <= smallBoard ? 'small' : 'large'].run({
      steps,
      share: () => kept.permit?.share ?? 1,
      payer: () => kept.permit?.allowance ?? this,
      askedAtMs: () => kept.readAtMs,
      onWork: (ms) => {
        this.#untrimmedMs += ms;
        kept.permit?.allowance.charge(ms);
      },
    });
  }
}

/** The rows of all photos, in id order. */
function* allRows(table: PhotoTable): Steps<Uint32Array> {
  const rows = new Uint32Array(table.rowCount);
  // A deleted photo's row may come again, as that of a new photo.
  const isTaken = new Uint8Array(rows.length);
  let count = 0;
  const take = (row: number): void => {
    if (isTaken[row] !== 0) return;
    isTaken[row] = 1;
    rows[count++] = row;
  };
  for (let slot = 0; slot < slotCount && count < rows.length; slot++) {
    table.forEachIn(slot, take);
    if (slot % 32 === 0) yield;
  }
  return rows.subarray(0, count);
}

/** The rows of those of these photos that exist. */
function* rowsOf(table: PhotoTable, ids: Float64Array): Steps<Uint32Array> {
  const rows = new Uint32Array(ids.length);
  let count = 0;
  yield* inSpans(ids.length, (start, end) => {
    for (let at = start; at < end; at++) {
      const row = table.rowOf(ids[at] as number);
      if (row >= 0) rows[count++] = row;
    }
  });
  return rows.subarray(0, count);
}
