import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { Redis } from 'ioredis';
import type { PostgresServer } from '../../cli/local/postgres-server.ts';
import { RedisServer } from '../../cli/local/redis-server.ts';
import { slotOf } from '../../core/hash.ts';
import type { Gallery } from '../data/gallery.ts';
import { type Api, ReplyError } from '../load/api.ts';
import { options } from '../options.ts';
import { type HttpServer, startHttpServer } from './http-server.ts';
import { startPostgres } from './postgres.ts';
import type { Side } from './side.ts';

const bin = join(import.meta.dirname, '../../dist/cli/main.js');
const catchUpWithinMs = 300_000;

interface View {
  readonly warm: boolean;
  readonly bytes: number;
  readonly fixedBytes: number;
}

interface WarmProxy extends HttpServer {
  readonly secondsToWarm: number;
}

interface ProxySettings {
  readonly redis?: RedisServer | undefined;
  readonly flags?: string[];
}

/** A cluster, run as users run it: the built command line, and a server for the index and for each shard. */
export class Rankshard {
  readonly side: Side;
  index!: PostgresServer;
  readonly shards: PostgresServer[] = [];
  proxy!: WarmProxy;
  /** Reads that wait for the index and, in a tagged gallery, for the tag boards of every shard. */
  readonly #freshReads: string[];
  #key = '';

  private constructor(side: Side, gallery: Gallery) {
    this.side = side;
    const tags = gallery.tagged ? spreadOverSlots(gallery.tags, 4 * options.shards) : [];
    this.#freshReads = ['', ...tags.map((tag) => `&tag=${tag}`)].map(
      (tag) => `/v1/rank?rating=3&fresh=true${tag}`,
    );
  }

  /** Starts the cluster that is in the side's folder, or a new one. */
  static async start(
    side: Side,
    gallery: Gallery,
    prepare: 'init' | 'recover' | 'migrate',
  ): Promise<Rankshard> {
    const cluster = new Rankshard(side, gallery);
    cluster.index = await startPostgres(side, 'index');
    for (let number = 1; number <= options.shards; number++) {
      cluster.shards.push(await startPostgres(side, `shard-${number}`));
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

  run(...args: string[]) {
    return execa(process.execPath, [bin, ...args], { env: this.#env(), extendEnv: false });
  }

  /** Starts a proxy, and waits until it has loaded every photo's rating. */
  async startProxy({ redis, flags = [] }: ProxySettings = {}): Promise<WarmProxy> {
    const startMs = performance.now();
    const profiling = options.profile
      ? ['--cpu-prof', `--cpu-prof-dir=${join(options.dir, 'profiles')}`]
      : [];
    const proxy = await startHttpServer(this.side, {
      args: (port) => [...profiling, bin, 'serve', '--port', String(port), ...flags],
      env: this.#env(redis),
      key: this.#key,
    });
    const deadline = Date.now() + catchUpWithinMs;
    while (!(await viewOf(proxy.api)).warm) {
      if (Date.now() > deadline) throw new Error(`${proxy.api.url} never finished loading its view.`);
      await sleep(50);
    }
    return { ...proxy, secondsToWarm: (performance.now() - startMs) / 1000 };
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

  /** Returns once every acknowledged write has reached the index, the proxy and the tag boards. */
  async caughtUp(): Promise<void> {
    for (const deadline = Date.now() + catchUpWithinMs; ; await sleep(5)) {
      try {
        await Promise.all(this.#freshReads.map((path) => this.api.get(path)));
        return;
      } catch (error) {
        const isBehind = error instanceof ReplyError && error.status === 503;
        if (!isBehind || Date.now() > deadline) throw error;
      }
    }
  }

  #env(redis?: RedisServer): Record<string, string> {
    return { RANKSHARD_INDEX_URL: this.index.url(), ...(redis && { RANKSHARD_REDIS_URL: redis.url() }) };
  }
}

export async function viewOf(api: Api): Promise<View> {
  return (await api.get<{ view: View }>('/v1/admin/status')).view;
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

function spreadOverSlots(tags: string[], count: number): string[] {
  const bySlot = tags.toSorted((a, b) => slotOf(a) - slotOf(b));
  return Array.from(
    { length: count },
    (_, index) => bySlot[Math.floor(((index + 0.5) * tags.length) / count)]!,
  );
}
