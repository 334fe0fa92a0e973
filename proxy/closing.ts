import type { Socket } from 'node:net';
import type { Api } from './api.ts';

/** How long the requests in flight may take to finish, before their connections are cut. */
const graceMs = 15_000;

/** Makes `app.close()` finish the requests in flight, and wait for nothing else. Says when it has begun. */
export function closeGracefully(app: Api): { readonly hasBegun: boolean } {
  const { server } = app;
  const closing = { hasBegun: false };
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));

  app.addHook('preClose', async () => {
    closing.hasBegun = true;
    // Node closes the connections that are idle now, but not those that fall idle later or were never used.
    server.keepAliveTimeout = 1;
    for (const socket of sockets) if (socket.bytesRead === 0) socket.setTimeout(100);
    const deadline = setTimeout(() => {
      app.log.warn(`${sockets.size} connections were cut, because their requests did not end in time.`);
      server.closeAllConnections();
    }, graceMs);
    server.once('close', () => clearTimeout(deadline));
  });
  return closing;
}
