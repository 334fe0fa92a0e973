import { slotOfPhoto } from '../../core/photo-id.ts';
import type { Caller } from '../../shard-db/caller.ts';
import { type ImportOutcome, importVotes } from '../../shard-db/files.ts';
import type { Links } from '../links.ts';
import { causeOf, Ledger } from './ledger.ts';
import type { RowSource } from './origin.ts';
import { inParallel } from './persist.ts';
import type { Finding, PhotoFinder } from './photo-finder.ts';
import { bareKeyPartitions, describeName, exactNamePartitions, partitionOfName } from './photo-name.ts';
import { PieceWriter } from './piece-writer.ts';
import { partitionOfSlot, partitionsByShard, shardsAtOnce } from './slot-partitions.ts';
import { Spool } from './spool.ts';
import {
  decidingVotes,
  type NamedVote,
  namedVoteCodec,
  type PlacedVote,
  placedVoteCodec,
  type VoteRow,
} from './spooled-votes.ts';

/** Is offered a vote whose photo does not exist. Returns whether it will add that photo. */
export type CreatePhoto = (vote: NamedVote) => boolean;

/**
 * The votes of one import. They are spooled by the name of their photo, so that each name is looked up once,
 * and then again by slot, so that a photo's votes arrive together and cost it one new rating.
 */
export class VoteImport {
  readonly ledger: Ledger;
  readonly #links: Links;
  readonly #caller: Caller;
  readonly #source: RowSource<VoteRow> | undefined;
  #named = new Spool(namedVoteCodec);
  readonly #placed = new Spool(placedVoteCodec);

  constructor(links: Links, caller: Caller, source: RowSource<VoteRow> | undefined) {
    this.ledger = new Ledger(source);
    this.#links = links;
    this.#caller = caller;
    this.#source = source;
  }

  get count(): number {
    return this.#named.count + this.#placed.count;
  }

  /** The votes whose photos have not been found yet. */
  get unplaced(): number {
    return this.#named.count;
  }

  async read(onBytes: (count: number) => void): Promise<void> {
    await this.#source?.read(({ name, voter, score, atMs }, origin) => {
      const text = this.ledger.textOf(origin);
      this.#named.add(partitionOfName(name), { name, voter, score, atMs, line: origin.line, text });
    }, onBytes);
  }

  /** Finds each vote's photo. A vote on a photo that is only planned stays unplaced, for a second call. */
  async place(
    finder: PhotoFinder,
    create: CreatePhoto | undefined,
    onRows: (count: number) => void,
  ): Promise<void> {
    const named = this.#named;
    this.#named = new Spool(namedVoteCodec);
    try {
      // Keys alone come last, so that they can mean a photo that was created for a row with a user.
      for (const kind of [exactNamePartitions, bareKeyPartitions]) {
        for (const { items, partitions } of named.blocks(kind)) {
          await this.#placeBlock(items, await finder.find(items, partitions), create);
          onRows(items.length);
        }
      }
    } finally {
      named.clear();
    }
    this.ledger.stopIfRefused();
  }

  async write(onRows: (count: number) => void): Promise<void> {
    await inParallel(partitionsByShard(this.#links.topology), shardsAtOnce, async (partitions, failed) => {
      const writer = this.#writer(false, (vote, outcome) => this.ledger.record(vote, outcome));
      for (const { items } of this.#placed.blocks(partitions)) {
        await writer.write(this.#deciding(items), failed);
        failed.throwIfAborted();
        this.ledger.stopIfRefused();
        onRows(items.length);
      }
    });
  }

  close(): void {
    this.#named.clear();
    this.#placed.clear();
  }

  async #placeBlock(
    votes: readonly NamedVote[],
    findings: readonly Finding[],
    create?: CreatePhoto,
  ): Promise<void> {
    const contested: PlacedVote[] = [];
    votes.forEach((vote, index) => {
      const finding = findings[index] as Finding;
      if (finding.matches === 0 && create?.(vote)) finding.matches = 1;
      if (finding.matches !== 1) {
        this.ledger.refuse(vote, unmatched(vote, finding, create !== undefined));
      } else if (finding.id === undefined) {
        this.#named.add(partitionOfName(vote.name), vote);
      } else {
        const { voter, score, atMs, line, text } = vote;
        const placed = { photo: finding.id, voter, score, atMs, line, text };
        if (finding.inClosedContest) contested.push(placed);
        else this.#keep(placed);
      }
    });
    // A closed contest takes only votes that change nothing, and the shard alone can tell which those are.
    await this.#writer(true, (vote, outcome) => {
      const cause = causeOf(outcome);
      if (cause) this.ledger.refuse(vote, cause);
      else this.#keep(vote);
    }).write(this.#deciding(contested));
  }

  #keep(vote: PlacedVote): void {
    this.#placed.add(partitionOfSlot(slotOfPhoto(vote.photo)), vote);
  }

  #deciding(votes: PlacedVote[]): PlacedVote[] {
    const deciding = decidingVotes(votes);
    this.ledger.recordRepeats(votes.length - deciding.length);
    return deciding;
  }

  #writer(
    rehearse: boolean,
    settle: (vote: PlacedVote, outcome: ImportOutcome) => void,
  ): PieceWriter<PlacedVote> {
    return new PieceWriter(this.#links, {
      slotOf: ({ photo }) => slotOfPhoto(photo),
      send: (shard, votes) => importVotes(shard, this.#caller, votes, rehearse),
      settle,
      maxItems: 10_000,
    });
  }
}

function unmatched({ name }: NamedVote, { matches }: Finding, creating: boolean): string {
  if (matches > 1)
    return `several photos have ${describeName(name)}. Add a user column that says whose is meant.`;
  return `no photo has ${describeName(name)}. Import the photos first${creating ? '' : ', or pass --create-photos'}.`;
}
