import type { FastifyReply, RouteHandlerMethod, RouteOptions } from 'fastify';
import { Counter, collectDefaultMetrics, Registry } from 'prom-client';
import type { Cluster } from '../cluster/cluster.ts';
import { addClusterMetrics } from '../cluster/metrics/cluster-metrics.ts';
import { Distribution } from '../cluster/metrics/distribution.ts';
import { addFamily, type Labels } from '../cluster/metrics/family.ts';
import type { Problem } from '../core/problem.ts';
import { RequestLog } from './request-log.ts';

/** What is counted of one route. */
export interface RouteCounts {
  readonly labels: Labels;
  readonly seconds: Distribution;
  requests: number;
}

const secondsBounds = [0.0001, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];

/** These watch the process for the rest of its life, so all the proxies in one share them. */
const processRegistry = new Registry();
collectDefaultMetrics({ register: processRegistry, prefix: 'rankshard_', eventLoopMonitoringPrecision: 50 });

/**
 * Counts, times and logs a proxy's requests. A look-up by labels, or a hook on the response, would cost a good
 * part of what a rank does. So each route holds plain numbers of its own, which a scrape reads.
 */
export class Metrics {
  readonly registry: Registry = Registry.merge([processRegistry]);
  readonly #routes: RouteCounts[] = [];
  readonly #log: RequestLog;
  readonly #problems = new Counter({
    name: 'rankshard_http_problems_total',
    help: 'Requests that were answered with a problem document',
    labelNames: ['method', 'route', 'status', 'code'],
    registers: [this.registry],
  });

  constructor(cluster: Cluster) {
    this.#log = new RequestLog(cluster.log);
    addFamily(this.registry, 'counter', 'http_requests_total', 'Requests that reached a route', () =>
      this.#routes.map(({ labels, requests }) => [labels, requests || undefined]),
    );
    addFamily(this.registry, 'histogram', 'http_request_duration_seconds', 'Time in the handler', () =>
      this.#routes.map(({ labels, seconds }) => [labels, seconds]),
    );
    addClusterMetrics(this.registry, cluster);
  }

  /** Puts a clock around a route's handler. Its gate counts the requests, since some never get further. */
  watch(route: RouteOptions): RouteCounts {
    const labels = { method: String(route.method), route: route.url };
    const counts = { labels, seconds: new Distribution(secondsBounds), requests: 0 };
    this.#routes.push(counts);
    route.handler = timed(route.handler, counts.seconds, this.#log);
    return counts;
  }

  failed(reply: FastifyReply, problem: Problem, cause: unknown): void {
    const { method, routeOptions } = reply.request;
    this.#problems.inc({
      method,
      route: routeOptions.url ?? 'none',
      status: problem.status,
      code: problem.code,
    });
    this.#log.failed(reply, problem, cause);
  }
}

function timed(handler: RouteHandlerMethod, seconds: Distribution, log: RequestLog): RouteHandlerMethod {
  function stopClock(startMs: number): number {
    const ms = performance.now() - startMs;
    seconds.add(ms / 1000);
    return ms;
  }

  return function (request, reply) {
    const startMs = performance.now();
    const result = handler.call(this, request, reply);
    if (result instanceof Promise) {
      result.then(
        () => log.answered(reply, stopClock(startMs)),
        () => stopClock(startMs),
      );
    } else {
      log.answered(reply, stopClock(startMs));
    }
    return result;
  };
}
