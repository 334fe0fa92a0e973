/** How one kind of record is laid out in a spool. `read` takes the fields in the order that `write` put them. */
export interface Codec<Item> {
  write(bytes: RecordBytes, item: Item): void;
  read(bytes: RecordBytes): Item;
}

const longText = 255;

/** A growing buffer of numbers and texts, written and read in sequence. Every imported row passes through it. */
export class RecordBytes {
  buffer: Buffer;
  /** Where the next field is written or read. */
  at = 0;

  constructor(buffer: Buffer) {
    this.buffer = buffer;
  }

  writeNumber(value: number): void {
    this.#reserve(8);
    this.at = this.buffer.writeDoubleLE(value, this.at);
  }

  readNumber(): number {
    this.at += 8;
    return this.buffer.readDoubleLE(this.at - 8);
  }

  writeText(text: string): void {
    this.#reserve(5 + 3 * text.length);
    const { buffer, at } = this;
    // Short ASCII, which most names are, is copied here in a fraction of the time that a native call takes.
    let copied = 0;
    for (; copied < text.length && copied < 64; copied++) {
      const code = text.charCodeAt(copied);
      if (code > 127) break;
      buffer[at + 1 + copied] = code;
    }
    if (copied === text.length) {
      buffer[at] = copied;
      this.at += 1 + copied;
    } else {
      const size = buffer.write(text, at + 5);
      buffer[at] = longText;
      this.at = buffer.writeUInt32LE(size, at + 1) + size;
    }
  }

  readText(): string {
    const short = this.buffer[this.at] as number;
    const start = this.at + (short === longText ? 5 : 1);
    this.at = start + (short === longText ? this.buffer.readUInt32LE(this.at + 1) : short);
    return short === 0 ? '' : this.buffer.toString('utf8', start, this.at);
  }

  #reserve(size: number): void {
    if (this.at + size > this.buffer.length) this.buffer = Buffer.concat([this.buffer], 2 * (this.at + size));
  }
}
