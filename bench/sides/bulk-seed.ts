import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import type { PostgresServer } from '../../cli/local/postgres-server.ts';
import { initCluster } from '../../cluster/topology/setup.ts';
import { slotOf } from '../../core/hash.ts';
import { slotOfPhoto } from '../../core/photo-id.ts';
import { SlotMap } from '../../core/slot-map.ts';
import { functions } from '../../postgres/sql-files.ts';
import type { Gallery, Photo } from '../data/gallery.ts';
import { indexesOf, query, startPostgresForLoading } from './postgres.ts';
import type { Side } from './side.ts';

const columns = {
  photos: 'id, added_ms, user_name, key, tags, title, url',
  tallies: 'photo, added_ms, score_sum, votes, base_votes, base_rating, rating',
  tag_entries: 'slot, tag, photo',
};
type Table = keyof typeof columns;
const tables = Object.keys(columns) as Table[];

/**
 * Fills new shards by COPY, and builds their indexes afterwards: several times faster than through the API.
 * It leaves the index database empty, for `rankshard recover` to fill.
 */
export async function loadShards(side: Side, gallery: Gallery, count: number): Promise<void> {
  const start = (name: string) => startPostgresForLoading(side, name);
  const index = await start('index');
  const shards: PostgresServer[] = [];
  while (shards.length < count) shards.push(await start(`shard-${shards.length + 1}`));
  await initCluster(
    index.url(),
    shards.map((shard) => shard.url()),
  );
  const map = new SlotMap(
    await query(index, 'select lower(slots) as from, upper(slots) as to, shard from rankshard.slot_map'),
  );
  await query(index, 'drop schema rankshard cascade');

  const loaders = await Promise.all(
    shards.flatMap((shard) => tables.map((table) => startLoading(shard, table))),
  );
  const loaderOf = (slot: number, table: Table) =>
    loaders[(map.ownerOf(slot) - 1) * tables.length + tables.indexOf(table)]!;
  for (const batch of gallery.batches(10_000)) {
    for (const photo of batch) addRows(photo, (slot, table, cells) => loaderOf(slot, table).add(cells));
    await Promise.all(loaders.map((loader) => loader.flush()));
  }
  await Promise.all(loaders.map((loader) => loader.finish()));
  await Promise.all(shards.map(deriveTheRest));
  await side.stop();
}

function addRows(photo: Photo, add: (slot: number, table: Table, cells: unknown[]) => void): void {
  const { id, user, key, tags, title, url, rating, votes } = photo;
  const addedMs = 1000 * photo.addedSecond;
  add(slotOfPhoto(id), 'photos', [id, addedMs, user, key, `{${tags}}`, title, url]);
  add(slotOfPhoto(id), 'tallies', [id, addedMs, rating * votes, votes, votes, rating, rating]);
  for (const tag of tags) {
    const slot = slotOf(tag);
    add(slot, 'tag_entries', [slot, tag, id]);
  }
}

async function startLoading(shard: PostgresServer, table: Table) {
  const client = new pg.Client({
    connectionString: shard.url(),
    options: `-c search_path=rankshard,${functions}`,
  });
  await client.connect();
  const indexes = await indexesOf(client, table);
  await client.query(`begin; truncate ${table}; ${indexes.drop}`);
  const stream = client.query(copyFrom(`copy ${table} (${columns[table]}) from stdin (freeze)`));
  let text = '';
  return {
    add(cells: unknown[]): void {
      text += `${cells.join('\t')}\n`;
    },
    async flush(): Promise<void> {
      if (stream.writableNeedDrain) await once(stream, 'drain');
      stream.write(text);
      text = '';
    },
    async finish(): Promise<void> {
      await finished(stream.end());
      await client.query(`${indexes.create}; commit`);
      await client.end();
    },
  };
}

async function deriveTheRest(shard: PostgresServer): Promise<void> {
  await query(
    shard,
    `set search_path = rankshard, ${functions};
    insert into serials select slot_of(photo), max(photo & 4294967295), count(*) from tallies group by 1`,
  );
  await query(shard, 'vacuum analyze');
}
