import { Problem } from '../../core/problem.ts';
import { recoverIndex } from '../../index-db/repair-healing.ts';
import { addressOf } from '../../postgres/address.ts';
import { withDatabase } from '../../postgres/database.ts';
import { assertSchemaCurrent, migrate } from '../../postgres/migrate.ts';
import { describeShard, type ShardDescription } from '../../shard-db/repair-healing.ts';
import { withTurn } from '../admin/turn.ts';
import { indexName } from '../setup.ts';
import { formatSlots, weighClaims } from './slot-claims.ts';

type Member = ShardDescription & { readonly url: string };

/**
 * Makes an index database for these shards, out of an empty database or an old copy of their index. That starts
 * a healing, which fills in everything derived. With `allowMissing`, slots that no shard has start again empty.
 */
export async function recoverCluster(
  indexUrl: string,
  shardUrls: readonly string[],
  allowMissing: boolean,
): Promise<void> {
  const shards = await Promise.all(shardUrls.map(describe));
  const [first] = shards as [Member];
  for (const shard of shards) {
    if (shard.clusterId !== first.clusterId) {
      throw new Problem(
        'invalid',
        `${addressOf(first.url)} and ${addressOf(shard.url)} are in different clusters.`,
      );
    }
    if (shards.some((other) => other !== shard && other.id === shard.id)) {
      throw new Problem('invalid', `${shard.name} is given twice. Give each shard once.`);
    }
  }

  const claims = shards.flatMap(({ id, ranges }) => ranges.map((range) => ({ ...range, shard: id })));
  // Slots in mid-move stay with their source if nobody owns them yet. The healing has that move finished.
  const released = shards.flatMap(({ id, released }) =>
    released.map((range) => ({ ...range, shard: id, epoch: -1 })),
  );
  const stretches = weighClaims([], [...claims, ...released]);
  const missing = stretches.find((stretch) => stretch.claims.length === 0);
  if (missing && !allowMissing) {
    throw new Problem(
      'invalid',
      `None of these shards has slots ${formatSlots(missing)}. Give every shard or, if one is lost for good, pass --allow-missing.`,
    );
  }
  const ranges = stretches.map(({ from, to, claims: [owner] }) => ({
    from,
    to,
    shard: owner?.shard ?? first.id,
    epoch: Math.max(0, owner?.epoch ?? 0),
  }));
  const { rules } = shards.reduce((a, b) => (a.rules.version >= b.rules.version ? a : b));
  const recovery = { clusterId: first.clusterId, shards, ranges, rules, emptied: missing ? [first.id] : [] };

  await withDatabase(indexName, indexUrl, async (index) => {
    await migrate(index, 'index');
    await withTurn(index, 'rebuild', ({ holder }) => recoverIndex(index, holder, recovery));
  });
}

function describe(url: string): Promise<Member> {
  return withDatabase(`The shard at ${addressOf(url)}`, url, async (database) => {
    await assertSchemaCurrent(database, 'shard');
    const shard = await describeShard({ database });
    if (!shard) throw new Problem('invalid', `${database.name} is in no cluster. Leave it out.`);
    return { ...shard, url };
  });
}
