import { Problem } from '../../core/problem.ts';
import { readTopology, setShardUrl } from '../../index-db/topology.ts';
import { addressOf } from '../../postgres/address.ts';
import { type Database, withDatabase } from '../../postgres/database.ts';
import { schemaState } from '../../postgres/migrate.ts';
import { readHead } from '../../shard-db/shard.ts';
import { checkServer, checkUrls } from './checks.ts';
import { shardNamed } from './plan.ts';

/** Points every process at a shard's new address. It needs nothing of the old one. */
export async function changeShardUrl(
  index: Database,
  name: string,
  url: string,
  peerUrl?: string,
): Promise<void> {
  checkUrls(url, peerUrl);
  const { clusterId, shards } = await readTopology(index);
  const { id } = shardNamed(name, shards);
  const address = addressOf(url);

  await withDatabase(address, url, async (database) => {
    await checkServer(database);
    const head =
      (await schemaState(database, 'shard')) === 'empty' ? undefined : await readHead({ database });
    if (head?.clusterId === clusterId && head.shardId === id) return;
    const other = head?.clusterId === clusterId && shards.find((shard) => shard.id === head.shardId);
    throw new Problem(
      'conflict',
      `${address} is not ${name}: it is ${other ? other.name : 'no shard of this cluster'}. ` +
        `Give the URL of ${name}'s replica or restored copy.`,
    );
  });
  await setShardUrl(index, id, url, peerUrl ?? null);
}
