import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox';
import Fastify, { type FastifyBaseLogger, LogController } from 'fastify';
import { defaultKeepAliveSeconds, limits } from '../core/limits.ts';
import { Problem } from '../core/problem.ts';
import type { Api } from './api.ts';
import { closeGracefully } from './closing.ts';
import { serveConsole } from './console/serve.ts';
import type { ProxyDeps } from './deps.ts';
import { serveDocs } from './docs.ts';
import { gate } from './gate.ts';
import { readInputStrictly } from './input.ts';
import { boundMemory } from './memory/bound-memory.ts';
import { Metrics } from './metrics.ts';
import { serializeLazily } from './output.ts';
import { problemSender, refuseConnection } from './problems.ts';
import { contestRoutes } from './routes/contests.ts';
import { feedRoutes } from './routes/feed.ts';
import { healthRoutes } from './routes/monitoring/health.ts';
import { statusRoutes } from './routes/monitoring/status.ts';
import { taskOverviewRoutes } from './routes/monitoring/task-overview.ts';
import { moveRoutes } from './routes/moves.ts';
import { erasureRoutes } from './routes/photos/erasure.ts';
import { hiddenRoutes } from './routes/photos/hidden.ts';
import { photoRoutes } from './routes/photos/photos.ts';
import { tagRoutes } from './routes/photos/tags.ts';
import { userRoutes } from './routes/photos/users.ts';
import { voteRoutes } from './routes/photos/votes.ts';
import { listRoutes } from './routes/ranking/lists.ts';
import { pageRoutes } from './routes/ranking/pages.ts';
import { photographerRoutes } from './routes/ranking/photographers.ts';
import { rankRoutes } from './routes/ranking/ranks.ts';
import { repairRoutes } from './routes/repair.ts';
import { taskRoutes } from './routes/tasks.ts';
import { topologyRoutes } from './routes/topology.ts';

const versionOneRoutes = [
  photoRoutes,
  voteRoutes,
  rankRoutes,
  listRoutes,
  pageRoutes,
  photographerRoutes,
  userRoutes,
  tagRoutes,
  contestRoutes,
  feedRoutes,
  taskRoutes,
  statusRoutes,
  taskOverviewRoutes,
  hiddenRoutes,
  erasureRoutes,
  repairRoutes,
  topologyRoutes,
  moveRoutes,
];

/** Builds the HTTP app. It does not listen yet. */
export async function buildApp(deps: ProxyDeps, keepAliveSeconds = defaultKeepAliveSeconds): Promise<Api> {
  const metrics = new Metrics(deps);
  const sendProblem = problemSender(metrics);
  const app: Api = Fastify({
    loggerInstance: deps.log as FastifyBaseLogger,
    logController: new LogController({ disableRequestLogging: true }),
    // A child logger for each request would cost more than a rank does.
    childLoggerFactory: (logger) => logger,
    // The request log makes an id for the few requests that need one.
    genReqId: () => '',
    bodyLimit: limits.bodyBytes,
    keepAliveTimeout: keepAliveSeconds * 1000,
    requestTimeout: limits.arrivalMs,
    // The schemas limit each parameter, with a better message than the router's.
    routerOptions: { maxParamLength: limits.headBytes },
    http: {
      maxHeaderSize: limits.headBytes,
      // Node gives a body the longer of its two time-outs, and by default looks only every 30 s.
      headersTimeout: limits.arrivalMs,
      connectionsCheckingInterval: 1000,
    },
    frameworkErrors: sendProblem,
    clientErrorHandler: refuseConnection,
    // The gate does this, with a problem document.
    return503OnClosing: false,
  }).withTypeProvider<TypeBoxTypeProvider>();

  app.server.maxConnections = limits.connections;
  readInputStrictly(app);
  serializeLazily(app);
  app.setErrorHandler(sendProblem);
  app.setNotFoundHandler((request, reply) =>
    sendProblem(new Problem('not_found', 'There is no such route. /docs lists them.'), request, reply),
  );

  const gateFor = gate(deps, closeGracefully(app));
  app.decorateRequest('role', 'read');
  app.decorateRequest('keyHash', '');
  app.addHook('onRoute', (options) => {
    const first = gateFor(options, metrics.watch(options));
    options.onRequest = [first, ...[options.onRequest ?? []].flat()];
  });
  boundMemory(app);

  await serveDocs(app, deps.topology);
  await serveConsole(app);
  healthRoutes(app, deps, metrics);
  await app.register(
    async (versionOne) => {
      for (const addRoutes of versionOneRoutes) addRoutes(versionOne, deps);
    },
    { prefix: '/v1' },
  );
  return app;
}
