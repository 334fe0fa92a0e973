import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { Redis } from 'ioredis';
import type { PostgresServer } from '../../cli/local/postgres-server.ts';
import { RedisServer } from '../../cli/local/redis-server.ts';
import type * as ClientModule from '../../client/index.ts';
import type { Role } from '../../core/key.ts';
import { type Api, ReplyError } from '../load/api.ts';
import { options } from '../options.ts';
import { type HttpServer, type Meanwhile, startHttpServer } from './http-server.ts';
import { sideGigabytes, startPostgres } from './postgres.ts';
import type { Side } from './side.ts';

const bin = join(import.meta.dirname, '../../dist/cli/main.js');
/** The built client, which is what an app gets. */
const shipped: typeof ClientModule = await import(
  new URL('../../dist/client/index.js', import.meta.url).href
);
const catchUpWithinMs = 300_000;
/** With the proxy, this stands against the peer's Redis. */
const indexGigabytes = 0.25;

interface View {
  readonly warm: boolean;
  readonly bytes: number;
  readonly fixedBytes: number;
}

interface WarmProxy extends HttpServer {
  readonly client: ClientModule.Rankshard;
}

interface ProxySettings {
  readonly redis?: RedisServer | undefined;
  readonly flags?: string[];
  readonly meanwhile?: Meanwhile | undefined;
}

/** A cluster, run as users run it: the built command line, and a server for the index and for each shard. */
export class Rankshard {
  readonly side: Side;
  index!: PostgresServer;
  readonly shards: PostgresServer[] = [];
  proxy!: WarmProxy;
  #key = '';

  private constructor(side: Side) {
    this.side = side;
  }

  /** Starts the cluster that is in the side's folder. */
  static async start(side: Side, prepare: 'recover' | 'migrate', shards: number): Promise<Rankshard> {
    const cluster = new Rankshard(side);
    cluster.index = await startPostgres(side, 'index', indexGigabytes);
    for (let number = 1; number <= shards; number++) {
      cluster.shards.push(await startPostgres(side, `shard-${number}`, sideGigabytes / shards));
    }
    const shardFlags =
      prepare === 'migrate' ? [] : cluster.shards.flatMap((shard) => ['--shard', shard.url()]);
    await cluster.run(prepare, ...shardFlags);
    cluster.#key = (await cluster.run('key', 'create', '--role', 'admin')).stdout;
    cluster.proxy = await cluster.startProxy();
    return cluster;
  }

  get api(): Api {
    return this.proxy.api;
  }

  /** The shipped client, with its default options. */
  get client(): ClientModule.Rankshard {
    return this.proxy.client;
  }

  /** The shipped client, with a new key of its own. */
  async newClient(role: Role, settings: { retries?: number }): Promise<ClientModule.Rankshard> {
    const { stdout: key } = await this.run('key', 'create', '--role', role);
    return new shipped.Rankshard({ url: this.api.url, key, ...settings });
  }

  run(...args: string[]) {
    return execa(process.execPath, [bin, ...args], { env: this.#env(), extendEnv: false });
  }

  /** Starts a proxy, and waits until it has built the global boards. */
  async startProxy({ redis, flags = [], meanwhile }: ProxySettings = {}): Promise<WarmProxy> {
    const profiling = options.profile
      ? ['--cpu-prof', `--cpu-prof-dir=${join(options.dir, 'profiles')}`]
      : [];
    const proxy = await startHttpServer(this.side, {
      args: (port) => [...profiling, bin, 'serve', '--port', String(port), ...flags],
      env: this.#env(redis),
      key: this.#key,
      meanwhile,
    });
    await untilWarm(proxy.api);
    return { ...proxy, client: new shipped.Rankshard({ url: proxy.api.url, key: this.#key }) };
  }

  /** Puts a new proxy in place of the usual one, so that it holds no board but the global ones. */
  async restartProxy(meanwhile?: Meanwhile): Promise<void> {
    await this.proxy.process.stop();
    this.proxy = await this.startProxy({ meanwhile });
  }

  /** Runs `work` with these proxies in place of the usual one. They share a new Redis server, if asked to. */
  async withProxies<Value>(
    { count, onRedis, extraFlags = [] }: { count: number; onRedis: boolean; extraFlags?: string[] },
    work: (apis: Api[]) => Promise<Value>,
  ): Promise<Value> {
    await this.proxy.process.stop();
    const redis = onRedis
      ? await this.side.own(RedisServer.start(join(this.side.folder, 'redis')))
      : undefined;
    const proxies: HttpServer[] = [];
    try {
      proxies.push(await this.startProxy({ redis }));
      while (proxies.length < count) proxies.push(await this.startProxy({ redis, flags: extraFlags }));
      const value = await work(proxies.map(({ api }) => api));
      if (redis) await expectClients(redis, count);
      return value;
    } finally {
      await Promise.all(proxies.map((proxy) => proxy.process.stop()));
      await redis?.stop();
      this.proxy = await this.startProxy();
    }
  }

  /** Returns once every acknowledged write has reached the index database and the proxy's boards. */
  async caughtUp(): Promise<void> {
    for (const deadline = Date.now() + catchUpWithinMs; ; await sleep(5)) {
      try {
        await this.api.get('/v1/rank?rating=3&fresh=true');
        return;
      } catch (error) {
        const isBehind = error instanceof ReplyError && error.status === 503;
        if (!isBehind || Date.now() > deadline) throw error;
      }
    }
  }

  /** A rebuild makes the proxy load its view again, which must not run into the next measurement. */
  async warm(): Promise<void> {
    await this.caughtUp();
    await untilWarm(this.api);
  }

  #env(redis?: RedisServer): Record<string, string> {
    return { RANKSHARD_INDEX_URL: this.index.url(), ...(redis && { RANKSHARD_REDIS_URL: redis.url() }) };
  }
}

export async function viewOf(api: Api): Promise<View> {
  return (await api.get<{ view: View }>('/v1/admin/status')).view;
}

async function untilWarm(api: Api): Promise<void> {
  for (const deadline = Date.now() + catchUpWithinMs; !(await viewOf(api)).warm; await sleep(50)) {
    if (Date.now() > deadline) throw new Error(`${api.url} never finished loading its view.`);
  }
}

/** Proxies get by without Redis, so one that never reached it would go unnoticed. */
async function expectClients(server: RedisServer, count: number): Promise<void> {
  const redis = new Redis(server.url());
  const clients =
    String(await redis.client('LIST'))
      .trim()
      .split('\n').length - 1;
  redis.disconnect();
  if (clients < count) throw new Error(`${count} proxies made only ${clients} connections to Redis.`);
}
