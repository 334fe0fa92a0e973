import { once } from 'node:events';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import { PostgresServer } from '../../cli/local/postgres-server.ts';
import { initCluster } from '../../cluster/setup.ts';
import { slotOf } from '../../core/hash.ts';
import { slotOfPhoto } from '../../core/photo-id.ts';
import { SlotMap } from '../../core/slot-map.ts';
import type { Gallery, Photo } from '../data/gallery.ts';
import { options } from '../options.ts';
import { query } from './postgres.ts';
import type { Side } from './side.ts';

/** Nothing that is loaded needs to outlast a crash, or to be logged. */
const settings = { wal_level: 'minimal', max_wal_senders: 0, fsync: 'off', maintenance_work_mem: '1GB' };

const columns = {
  photos: 'id, added_ms, user_name, key, tags, title, url',
  tallies: 'photo, added_ms, score_sum, votes, base_votes, base_rating, rating',
  tag_entries: 'photo, added_ms, slot, sort_rating, tag',
};
type Table = keyof typeof columns;
const tables = Object.keys(columns) as Table[];

/**
 * Fills new shards by COPY, and builds their indexes afterwards: several times faster than through the API.
 * It leaves the index database empty, for `rankshard recover` to fill.
 */
export async function loadShards(side: Side, gallery: Gallery): Promise<void> {
  const start = (name: string) => side.own(PostgresServer.start(join(side.folder, name), settings));
  const index = await start('index');
  const shards: PostgresServer[] = [];
  while (shards.length < options.shards) shards.push(await start(`shard-${shards.length + 1}`));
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
  for (const loader of loaders) await loader.finish();
  await Promise.all(shards.map(deriveTheRest));
  await side.stop();
}

function addRows(photo: Photo, add: (slot: number, table: Table, cells: unknown[]) => void): void {
  const { id, user, key, tags, title, url, rating, votes } = photo;
  const addedMs = Date.parse(photo.addedAt);
  add(slotOfPhoto(id), 'photos', [id, addedMs, user, key, `{${tags}}`, title, url]);
  add(slotOfPhoto(id), 'tallies', [id, addedMs, rating * votes, votes, votes, rating, rating]);
  for (const tag of tags) {
    const slot = slotOf(tag);
    add(slot, 'tag_entries', [id, addedMs, slot, -rating, tag]);
  }
}

async function startLoading(shard: PostgresServer, table: Table) {
  const client = new pg.Client({ connectionString: shard.url(), options: '-c search_path=rankshard' });
  await client.connect();
  const { rows: indexes } = await client.query<{ drop: string; create: string }>(
    `select case when indisprimary then format('alter table %s drop constraint %s', $1::regclass, name)
        else format('drop index %s', name) end as drop,
      pg_get_indexdef(indexrelid) || case when indisprimary
        then format('; alter table %s add primary key using index %s', $1::regclass, name) else '' end as create
    from pg_index, cast(indexrelid as regclass) as name where indrelid = $1::regclass`,
    [table],
  );
  await client.query(`begin; truncate ${table}; ${indexes.map(({ drop }) => drop).join(';')}`);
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
      await client.query(`${indexes.map(({ create }) => create).join(';')}; commit`);
      await client.end();
    },
  };
}

async function deriveTheRest(shard: PostgresServer): Promise<void> {
  await query(
    shard,
    `set search_path = rankshard; set work_mem = '256MB';
    insert into serials select slot_of(photo), max(photo & 4294967295) from tallies group by 1;
    insert into tag_counters select slot, -sort_rating, count(*), tag from tag_entries
    group by slot, tag, sort_rating order by slot, tag, sort_rating desc`,
  );
  await query(shard, 'vacuum analyze');
}
