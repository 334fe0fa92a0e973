import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Problem } from '../../core/problem.ts';
import { type Codec, RecordBytes } from './record-bytes.ts';

/** Records from neighbouring partitions, or from a part of one that is too large for a block. */
export interface Block<Item> {
  readonly items: Item[];
  readonly partitions: readonly number[];
}

interface Partition {
  /** The stretches of the file that hold its records, oldest first. */
  readonly extents: { readonly position: number; readonly size: number }[];
  unwritten: RecordBytes;
}

const extentBytes = 16 * 1024;
const blockBytes = 2 * 1024 * 1024;

/**
 * Sorts any number of records into numbered partitions on disk, and gives them back in blocks of bounded size.
 * A partition keeps the order in which its records came. The file is unlinked as soon as it is open, so
 * nothing stays behind, however the process ends.
 */
export class Spool<Item> {
  count = 0;
  readonly #codec: Codec<Item>;
  readonly #partitions: (Partition | undefined)[] = [];
  #file: number | undefined;
  #fileSize = 0;

  constructor(codec: Codec<Item>) {
    this.#codec = codec;
  }

  add(number: number, item: Item): void {
    this.#partitions[number] ??= { extents: [], unwritten: emptyExtent() };
    const partition = this.#partitions[number];
    this.#codec.write(partition.unwritten, item);
    this.count++;
    if (partition.unwritten.at >= extentBytes) this.#flush(partition);
  }

  /** The records of these partitions, in that order. */
  *blocks(numbers: Iterable<number>): Generator<Block<Item>> {
    let block = { items: [] as Item[], partitions: [] as number[] };
    let size = 0;
    for (const number of numbers) {
      const whole = (this.#partitions[number]?.extents.length ?? 0) * extentBytes + extentBytes;
      let first = true;
      for (const extent of this.#extentsOf(number)) {
        // A partition that fits a block is never split.
        if (size > 0 && size + (first ? whole : extent.length) > blockBytes) {
          yield block;
          block = { items: [], partitions: [] };
          size = 0;
        }
        if (block.partitions.at(-1) !== number) block.partitions.push(number);
        const bytes = new RecordBytes(extent);
        while (bytes.at < extent.length) block.items.push(this.#codec.read(bytes));
        size += extent.length;
        first = false;
      }
    }
    if (size > 0) yield block;
  }

  /** Gives back the disk space and forgets every record. */
  clear(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
    this.#fileSize = this.#partitions.length = this.count = 0;
  }

  *#extentsOf(number: number): Generator<Buffer> {
    const partition = this.#partitions[number];
    if (!partition) return;
    for (const { position, size } of partition.extents) {
      const extent = Buffer.allocUnsafe(size);
      readSync(this.#file as number, extent, 0, size, position);
      yield extent;
    }
    if (partition.unwritten.at > 0) yield partition.unwritten.buffer.subarray(0, partition.unwritten.at);
  }

  #flush(partition: Partition): void {
    const { buffer, at: size } = partition.unwritten;
    try {
      this.#file ??= openUnlinked();
      writeFileSync(this.#file, buffer.subarray(0, size));
    } catch (error) {
      const cause = (error as Error).message;
      throw new Problem(
        'unavailable',
        `Cannot keep checked rows in ${tmpdir()}: ${cause}. Set TMPDIR to a folder with room.`,
      );
    }
    partition.extents.push({ position: this.#fileSize, size });
    this.#fileSize += size;
    partition.unwritten.at = 0;
    if (buffer.length > 2 * extentBytes) partition.unwritten = emptyExtent();
  }
}

/** With room for the record that fills it. */
function emptyExtent(): RecordBytes {
  return new RecordBytes(Buffer.allocUnsafe(extentBytes + 2048));
}

function openUnlinked(): number {
  const path = join(tmpdir(), `rankshard-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}
