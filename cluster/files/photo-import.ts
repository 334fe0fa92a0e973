import { formatPhotoId } from '../../core/photo-id.ts';
import type { Caller } from '../../shard-db/caller.ts';
import { type ImportOutcome, importPhotos, type PhotoRow } from '../../shard-db/files.ts';
import type { Links } from '../links.ts';
import { causeOf, Ledger } from './ledger.ts';
import type { Origin, RowSource } from './origin.ts';
import { inParallel } from './persist.ts';
import { nameById, nameByKey, type PhotoName } from './photo-name.ts';
import { PieceWriter } from './piece-writer.ts';
import type { Codec } from './record-bytes.ts';
import type { Serials } from './serials.ts';
import { partitionOfSlot, partitionsByShard, shardsAtOnce, slotPartitions } from './slot-partitions.ts';
import { Spool } from './spool.ts';

interface SpooledPhoto extends Origin {
  readonly row: PhotoRow;
}

const codec: Codec<SpooledPhoto> = {
  write: (bytes, photo) => bytes.writeText(JSON.stringify(photo)),
  read: (bytes) => JSON.parse(bytes.readText()),
};

/** The photos of one import: read into a spool, checked against the cluster, and then written. */
export class PhotoImport {
  readonly ledger: Ledger;
  readonly #links: Links;
  readonly #caller: Caller;
  readonly #source: RowSource<PhotoRow> | undefined;
  readonly #unchecked = new Spool(codec);
  readonly #checked = new Spool(codec);
  #addsUndated = false;

  constructor(links: Links, caller: Caller, source: RowSource<PhotoRow> | undefined) {
    this.ledger = new Ledger(source);
    this.#links = links;
    this.#caller = caller;
    this.#source = source;
  }

  /** The rows that wait for the next step. */
  get count(): number {
    return this.#unchecked.count + this.#checked.count;
  }

  async read(onBytes: (count: number) => void): Promise<void> {
    await this.#source?.read((row, origin) => {
      this.#unchecked.add(partitionOfSlot(row.slot), {
        row,
        line: origin.line,
        text: this.ledger.textOf(origin),
      });
    }, onBytes);
  }

  /** Finds the rows that clash with each other or with the cluster. `onNew` hears of each photo that will be added. */
  async check(
    serials: Serials,
    onNew: (row: PhotoRow) => void,
    onRows: (count: number) => void,
  ): Promise<void> {
    serials.expect(this.#unchecked.count);
    const rehearsal = this.#writer(true, (photo, outcome) => {
      const { row } = photo;
      const cause = causeOf(outcome);
      if (cause) return this.ledger.refuse(photo, cause);
      if (row.id !== undefined && !serials.tryTake(row.id))
        return this.ledger.refuse(photo, tooSparse(row.id));
      this.#checked.add(partitionOfSlot(row.slot), photo);
      if (outcome !== 'added') return;
      this.#addsUndated ||= row.addedMs === undefined;
      onNew(row);
    });
    for (const { items } of this.#unchecked.blocks(slotPartitions)) {
      await rehearsal.write(this.#distinct(items));
      onRows(items.length);
    }
    this.#unchecked.clear();
    this.ledger.stopIfRefused();
  }

  /** Adds a photo that is known not to exist, and that only a vote names. */
  addBare(row: PhotoRow, { line }: Origin): void {
    this.#checked.add(partitionOfSlot(row.slot), { row, line, text: '' });
    this.#addsUndated = true;
  }

  async write(onRows: (count: number) => void): Promise<void> {
    // Photos with no time are dated as they are written, and ties are ordered by date. Written strictly in slot
    // order, they end up in the same order whether or not the import was interrupted.
    const lanes = this.#addsUndated ? [slotPartitions] : partitionsByShard(this.#links.topology);
    await inParallel(lanes, shardsAtOnce, async (partitions, failed) => {
      const writer = this.#writer(false, (photo, outcome) => {
        this.ledger.record(photo, outcome);
        onRows(1);
      });
      for (const { items } of this.#checked.blocks(partitions)) {
        await writer.write(this.#distinct(items), failed);
        failed.throwIfAborted();
        this.ledger.stopIfRefused();
      }
    });
  }

  close(): void {
    this.#unchecked.clear();
    this.#checked.clear();
  }

  /** Each photo once, in slot order. A photo's later rows are laid over its first. Its user fixes the slot of them all. */
  #distinct(photos: readonly SpooledPhoto[]): SpooledPhoto[] {
    const distinct: SpooledPhoto[] = [];
    const places = new Map<PhotoName, number>();
    for (const photo of photos) {
      const { id, key, user } = photo.row;
      const names = [
        ...(key === null ? [] : [nameByKey(key, user)]),
        ...(id === undefined ? [] : [nameById(id)]),
      ];
      const earlier = names.flatMap((name) => distinct[places.get(name) ?? -1] ?? []);
      const clash = earlier.find(
        ({ row }) => row.key !== key || row.user !== user || (id && row.id && id !== row.id),
      );
      if (clash) {
        const what = clash.row.id === id ? 'this id to another photo' : 'this photo another id';
        this.ledger.refuse(photo, `line ${clash.line} gives ${what}.`);
        continue;
      }
      const place = places.get(names[0] as PhotoName) ?? distinct.length;
      if (earlier.length > 0) this.ledger.recordRepeats(1);
      distinct[place] = { ...photo, row: { ...distinct[place]?.row, ...photo.row } };
      for (const name of names) places.set(name, place);
    }
    return distinct.sort((a, b) => a.row.slot - b.row.slot);
  }

  #writer(
    rehearse: boolean,
    settle: (photo: SpooledPhoto, outcome: ImportOutcome) => void,
  ): PieceWriter<SpooledPhoto> {
    return new PieceWriter(this.#links, {
      slotOf: ({ row }) => row.slot,
      send: (shard, photos) =>
        importPhotos(
          shard,
          this.#caller,
          photos.map(({ row }) => row),
          rehearse,
        ),
      settle,
      maxItems: 2000,
    });
  }
}

function tooSparse(id: number): string {
  return (
    `the id ${formatPhotoId(id)} skips too many serial numbers, and each costs every proxy memory. ` +
    'Pass --column id= to give the photos new ids.'
  );
}
