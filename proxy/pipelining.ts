import type { Server } from 'node:http';
import type { Socket } from 'node:net';

type Chunk = { chunk: string | Buffer; encoding: BufferEncoding };
type Done = (error?: Error | null) => void;

/** Beyond this, a reply waits for the socket, so a client that does not read holds back its own requests. */
const maxHeldBytes = 64 * 1024;

/**
 * Answers a client that pipelines its requests with one write for all the replies that are ready. Node would
 * make a system call for each, which costs more than all the rest of a rank. Other connections are not touched.
 */
export function gatherPipelinedReplies(server: Server): void {
  const gathering = new WeakSet<Socket>();
  server.prependListener('request', ({ socket }, response) => {
    // A response has no socket yet just when it is queued behind another.
    if (response.socket !== null || gathering.has(socket)) return;
    gathering.add(socket);
    gatherWrites(socket);
  });
}

/** Makes a socket accept writes at once, and send them together at the end of the event loop's turn. */
function gatherWrites(socket: Socket): void {
  const send = (socket._writev as NonNullable<Socket['_writev']>).bind(socket);
  const [end, destroy] = [socket._final.bind(socket), socket._destroy.bind(socket)];
  let held: Chunk[] = [];
  let heldBytes = 0;
  let isBusy = false;
  /** What goes on once all that is held has been sent. A stream has one write or ending under way at most. */
  let waiting: (() => void) | undefined;

  function flush(): void {
    isBusy = held.length > 0 && !socket.destroyed;
    if (isBusy) {
      send(takeHeld(), (error) => (error ? socket.destroy(error) : flush()));
      return;
    }
    const next = waiting;
    waiting = undefined;
    next?.();
  }

  function takeHeld(): Chunk[] {
    const chunks = held;
    [held, heldBytes] = [[], 0];
    return chunks;
  }

  socket._writev = (chunks: Chunk[], done: Done): void => {
    for (const each of chunks) {
      heldBytes += each.chunk.length;
      if (each.chunk.length > 0) held.push(each);
    }
    if (!isBusy) setImmediate(flush);
    isBusy = true;
    if (heldBytes > maxHeldBytes) waiting = done;
    else done();
  };
  socket._write = (chunk, encoding, done): void => socket._writev?.([{ chunk, encoding }], done);
  socket._final = (done): void => {
    if (isBusy) waiting = () => end(done);
    else end(done);
  };
  // A closing server destroys the connections that it takes for idle.
  socket._destroy = (error, done): void => {
    if (!error && held.length > 0) send(takeHeld(), () => {});
    destroy(error, done);
  };
}
