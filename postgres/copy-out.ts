import type pg from 'pg';

/** Each message from the server is a type byte, then a size that counts its own four bytes, then a body. */
const headBytes = 5;
const copyData = 'd'.charCodeAt(0);

/**
 * Runs a `COPY … TO STDOUT`, and returns its number of rows. If `write` throws, so does this.
 *
 * Each row is a message, of which `pg` and pg-copy-streams make several objects: an eighth of an export's
 * time. So the rows are sifted out of the socket's bytes in place, and `pg` sees only the other messages.
 */
export async function copyOut(
  client: pg.ClientBase,
  text: string,
  write: (rows: Buffer) => void,
): Promise<number> {
  const { stream } = (client as pg.Client).connection;
  const parse = stream.listeners('data')[0] as (bytes: Buffer) => void;
  const failure = new AbortController();
  let rest: Buffer = Buffer.alloc(0);

  function sift(chunk: Buffer): void {
    const bytes = Buffer.concat([rest, chunk]);
    let [at, size] = [0, 0];
    while (at + headBytes <= bytes.length) {
      const end = at + 1 + bytes.readUInt32BE(at + 1);
      if (end > bytes.length) break;
      if (bytes[at] === copyData) {
        bytes.copyWithin(size, at + headBytes, end);
        size += end - at - headBytes;
      } else {
        parse(Buffer.from(bytes.subarray(at, end)));
      }
      at = end;
    }
    rest = bytes.subarray(at);
    try {
      write(bytes.subarray(0, size));
    } catch (error) {
      failure.abort(error);
      stream.destroy();
    }
  }

  stream.off('data', parse).on('data', sift);
  try {
    return (await client.query(text).finally(() => failure.signal.throwIfAborted())).rowCount as number;
  } finally {
    stream.off('data', sift).on('data', parse);
    parse(rest);
  }
}
