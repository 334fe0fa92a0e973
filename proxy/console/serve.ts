import { join } from 'node:path';
import staticFiles from '@fastify/static';
import { packageRoot } from '../../core/package-root.ts';
import type { Api } from '../api.ts';
import { servePages } from '../pages.ts';

/** Only the page's own files, and calls to this proxy. Trusted types make the browser refuse text as markup. */
const policy =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
  "require-trusted-types-for 'script'";

/** Serves `/console`, an empty page that asks for a key and then calls `/v1` as any app would. */
export function serveConsole(app: Api): Promise<void> {
  return servePages(app, policy, async (pages) => {
    const root = join(packageRoot, 'proxy/console/static');
    await pages.register(staticFiles, { root, prefix: '/console/', index: false, wildcard: false });
    pages.get('/console', (_request, reply) => reply.sendFile('index.html'));
    // The page's links are relative, so that it works under a reverse proxy's prefix.
    pages.get('/console/', (_request, reply) => reply.redirect('../console'));
  });
}
