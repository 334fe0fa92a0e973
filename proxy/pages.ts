import type { FastifyInstance } from 'fastify';
import type { Api } from './api.ts';

/**
 * Adds routes that serve a browser static files. They hold no data, so they need no key, and they stay out of
 * the OpenAPI document. `policy` is their Content-Security-Policy.
 */
export async function servePages(
  app: Api,
  policy: string,
  addRoutes: (pages: FastifyInstance) => PromiseLike<unknown>,
): Promise<void> {
  await app.register(async (pages) => {
    pages.addHook('onRoute', (options) => {
      // A plugin's routes cannot name a role, so they arrive here with the gate for admins.
      options.onRequest = [];
      options.schema = { ...options.schema, hide: true };
    });
    pages.addHook('onRequest', async (_request, reply) => {
      reply.headers({
        'Content-Security-Policy': `${policy}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`,
        'Referrer-Policy': 'no-referrer',
        'X-Content-Type-Options': 'nosniff',
      });
    });
    await addRoutes(pages);
  });
}
