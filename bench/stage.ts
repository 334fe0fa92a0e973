import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { PostgresServer } from '../cli/local/postgres-server.ts';
import { Gallery } from './data/gallery.ts';
import type { Api } from './load/api.ts';
import { options } from './options.ts';
import { peerProgram, startHttpServer } from './sides/http-server.ts';
import { type PeerSide, startPeer } from './sides/peer.ts';
import { query, startPostgres, steadySettings } from './sides/postgres.ts';
import type { Rankshard } from './sides/rankshard.ts';
import { startSeededRankshard } from './sides/seeded-rankshard.ts';
import { Side } from './sides/side.ts';

/**
 * A gallery without tags, one with tags and a huge tie, the first with past votes that were imported, or the second with
 * stored votes on both sides, and with checkpoints.
 */
export type Data = 'plain' | 'tagged' | 'voted' | 'steady';

/** The sides of one or more suites. Asking for a side starts it if need be, and freezes the others. */
export class Stage {
  readonly folder: string;
  readonly gallery: Gallery;
  readonly #data: Data;
  readonly #isMain: boolean;
  readonly #sides = new Map<string, { side: Side; started: Promise<unknown> }>();

  private constructor(folder: string, data: Data, isMain: boolean) {
    this.folder = folder;
    this.gallery = new Gallery(options.photos, data === 'tagged' || data === 'steady');
    this.#data = data;
    this.#isMain = isMain;
  }

  static async open(name: string, data: Data, isMain: boolean): Promise<Stage> {
    const stage = new Stage(join(options.dir, 'suites', name), data, isMain);
    await stage.removeFiles();
    await mkdir(stage.folder, { recursive: true });
    return stage;
  }

  rankshard(): Promise<Rankshard> {
    const pastVotes = this.#data === 'voted' ? options.pastVotes : 0;
    return this.#wakeCluster('rankshard', (side) =>
      startSeededRankshard(side, this.gallery, { pastVotes, hasStoredVotes: this.#data === 'steady' }),
    );
  }

  /** A second cluster with the same photos, whose proxy keeps other boards. */
  twin(): Promise<Rankshard> {
    return this.#wakeCluster('twin', (side) => startSeededRankshard(side, this.gallery));
  }

  /** A second cluster with the same photos, on four times the shards. */
  onMoreShards(): Promise<Rankshard> {
    return this.#wakeCluster('more-shards', (side) =>
      startSeededRankshard(side, this.gallery, { shards: 4 * options.shards }),
    );
  }

  /** A second cluster with the same photos, on the scale 0..10. */
  onWideScale(): Promise<Rankshard> {
    return this.#wakeCluster('wide-scale', async (side) => {
      const started = await startSeededRankshard(side, this.gallery);
      // The command refuses a cluster that has ratings. These are all bases, which fit the wider scale as they are.
      await query(started.index, `select rankshard.store_settings('{"scale": "0..10"}')`);
      await started.run('config', 'set', 'votes.perMinute', '0');
      return started;
    });
  }

  peer(): Promise<PeerSide> {
    return this.#wake('peer', (side) =>
      startPeer(side, this.gallery, { hasEveryBoard: this.#isMain, hasStoredVotes: this.#data === 'steady' }),
    );
  }

  async httpPeer(): Promise<Api> {
    return (await this.peer()).overHttp();
  }

  async emptyRoute(): Promise<Api> {
    const program = { args: peerProgram('empty-server.ts'), key: 'k'.repeat(43) };
    return (await this.#wake('empty', (side) => startHttpServer(side, program))).api;
  }

  /** A PostgreSQL server with nothing in it. */
  barePostgres(): Promise<PostgresServer> {
    return this.#wake('bare', (side) => startPostgres(side, 'postgres'));
  }

  async stop(): Promise<void> {
    for (const { side } of this.#sides.values()) await side.stop();
  }

  removeFiles(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }

  async #wakeCluster(name: string, start: (side: Side) => Promise<Rankshard>): Promise<Rankshard> {
    const cluster = await this.#wake(name, start);
    await cluster.caughtUp();
    return cluster;
  }

  async #wake<Started>(name: string, start: (side: Side) => Promise<Started>): Promise<Started> {
    const side =
      this.#sides.get(name)?.side ??
      new Side(join(this.folder, name), this.#data === 'steady' ? steadySettings : {});
    await side.wake();
    const started = this.#sides.get(name)?.started ?? start(side);
    this.#sides.set(name, { side, started });
    return started as Promise<Started>;
  }
}
