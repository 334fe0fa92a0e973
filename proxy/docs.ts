import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import { type Api, route } from './api.ts';
import { describeRoute, documentHead, withComponents } from './openapi.ts';
import { servePages } from './pages.ts';

/** Serves `/openapi.json` and `/docs`. They describe the routes added after this, and are made on first use. */
export async function serveDocs(app: Api): Promise<void> {
  await app.register(swagger, {
    openapi: documentHead(),
    transform: describeRoute,
    transformObject: (built) => withComponents('openapiObject' in built ? built.openapiObject : {}),
  });
  app.get('/openapi.json', route('anyone', { hide: true }), () => app.swagger());

  // Swagger UI styles its elements inline, and draws its icons from data URLs.
  const policy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:";
  await servePages(app, policy, (pages) =>
    pages.register(swaggerUi, {
      routePrefix: '/docs',
      theme: { title: 'rankshard API' },
      uiConfig: { layout: 'BaseLayout', deepLinking: true, defaultModelsExpandDepth: 0 },
    }),
  );
}
