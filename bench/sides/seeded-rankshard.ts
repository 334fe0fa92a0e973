import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { limits } from '../../core/limits.ts';
import { formatPhotoId } from '../../core/photo-id.ts';
import { toStars } from '../../core/rating.ts';
import type { Gallery } from '../data/gallery.ts';
import { importColumns, writeVotes } from '../data/votes.ts';
import type { Api } from '../load/api.ts';
import { options } from '../options.ts';
import { loadShards } from './bulk-seed.ts';
import { query } from './postgres.ts';
import { Rankshard } from './rankshard.ts';
import { restoreSeed } from './seed-cache.ts';
import type { Side } from './side.ts';

/** Starts a cluster that holds the gallery and this many past votes. */
export async function startSeededRankshard(side: Side, gallery: Gallery, votes: number): Promise<Rankshard> {
  const name = `rankshard-${gallery.tagged ? 'tagged' : 'plain'}-${gallery.size}-${votes}-on-${options.shards}${options.bulk ? '-bulk' : ''}`;
  await restoreSeed(side, name, ['sql/index/migrations', 'sql/shard/migrations'], async () => {
    if (options.bulk) await loadShards(side, gallery);
    const cluster = await Rankshard.start(side, gallery, options.bulk ? 'recover' : 'init');
    if (!options.bulk) await addPhotos(cluster.api, gallery);
    if (votes > 0) {
      const file = join(side.folder, 'votes.csv');
      await writeVotes(file, gallery, votes, importColumns);
      await cluster.run('import', '--votes', file);
      await rm(file);
    }
    await cluster.caughtUp();
    await cluster.proxy.process.stop();
    await Promise.all([cluster.index, ...cluster.shards].map((server) => query(server, 'vacuum analyze')));
  });
  return Rankshard.start(side, gallery, 'migrate');
}

/** One call at a time, so that the serial numbers, and with them the ids, are the gallery's. */
async function addPhotos(api: Api, gallery: Gallery): Promise<void> {
  for (const batch of gallery.batches(limits.batchItems)) {
    const photos = batch.map(({ id, rating, votes, ...photo }) => ({
      ...photo,
      base: { rating: toStars(rating), votes },
    }));
    const { items } = await api.post<{ items: { id: string }[] }>('/v1/photos', photos);
    const stray = items.find(({ id }, index) => id !== formatPhotoId(batch[index]!.id));
    if (stray)
      throw new Error(`A photo did not get the id that the gallery expects: ${JSON.stringify(stray)}`);
  }
}
