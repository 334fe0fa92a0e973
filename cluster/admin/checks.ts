import { Problem } from '../../core/problem.ts';
import type { StoredShard } from '../../index-db/topology.ts';
import { addressOf, checkUrl } from '../../postgres/address.ts';
import type { Database } from '../../postgres/database.ts';
import {
  mayManageReplicationSlots,
  readServerFacts,
  type ServerFacts,
  trySubscribing,
} from '../../shard-db/move-checks.ts';

export type Participant = Pick<StoredShard, 'name' | 'url' | 'peerUrl'> & { readonly database: Database };

type Rule = readonly [holds: boolean, causeAndRemedy: string];

/** One stream of changes, and two tables being copied at once. */
const streams = 3;

/** Refuses text that `pg` cannot read, without quoting it. */
export function checkUrls(url: string, peerUrl: string | null | undefined): void {
  for (const [text, name] of [
    [url, 'A shard'],
    [peerUrl ?? url, 'The peer URL'],
  ] as const) {
    checkUrl(text, name);
    try {
      addressOf(text);
    } catch {
      throw new Problem(
        'invalid',
        `${name} is not a valid URL. Percent-encode any special characters in it.`,
      );
    }
  }
}

/** Refuses a database that cannot be a shard at all. Returns what it found. */
export async function checkServer(database: Database): Promise<ServerFacts> {
  const facts = await readServerFacts(database);
  const { version, encoding, isolation, isStandby } = facts;
  enforce(`${database.name} cannot be a shard`, [
    [version >= 15, `it runs PostgreSQL ${version}. Use 15 or later.`],
    [encoding === 'UTF8', `its encoding is ${encoding}. Create it with ENCODING 'UTF8'.`],
    [!isStandby, 'it is a standby. Give the primary, or promote it.'],
    [
      isolation === 'read committed',
      `it runs at ${isolation}. Set default_transaction_isolation to "read committed".`,
    ],
  ]);
  return facts;
}

/** Refuses unless slots could move from `source` to `target` now. It changes nothing. */
export async function checkMove(source: Participant, target: Participant): Promise<void> {
  const [from, to] = await Promise.all([checkServer(source.database), checkServer(target.database)]);
  enforce(`${source.name} cannot take part in a move`, [
    [from.walLevel === 'logical', `wal_level is "${from.walLevel}". Set wal_level = logical and restart it.`],
    [
      !from.anyStandbyCounts,
      'the * in synchronous_standby_names would let the move confirm commits that no replica has. Name the standbys.',
    ],
    mayCreate(from),
    [
      await mayManageReplicationSlots(source.database),
      `${from.user} may not create replication slots. Run ALTER ROLE ${from.user} REPLICATION.`,
    ],
    enough(from.freeSlots, streams, 'replication slots', 'max_replication_slots'),
    enough(from.freeSenders, streams, 'WAL senders', 'max_wal_senders'),
  ]);
  enforce(`${target.name} cannot take part in a move`, [
    mayCreate(to),
    enough(
      to.freeOrigins,
      streams,
      'replication origins',
      to.version < 18 ? 'max_replication_slots' : 'max_active_replication_origins',
    ),
    enough(to.freeWorkers, 2, 'replication workers', 'max_logical_replication_workers'),
    enough(to.freeProcesses, 2, 'worker processes', 'max_worker_processes'),
    [to.syncWorkers > 0, 'max_sync_workers_per_subscription is 0. Set it to 2 and reload.'],
  ]);

  const url = source.peerUrl ?? source.url;
  const refusal = await trySubscribing(target.database, url);
  if (refusal?.code === '42501') {
    const remedy =
      to.version < 16 ? `ALTER ROLE ${to.user} SUPERUSER` : `GRANT pg_create_subscription TO ${to.user}`;
    throw new Problem(
      'conflict',
      `${target.name} cannot take part in a move: ${to.user} may not create subscriptions. Run ${remedy}.`,
    );
  }
  if (refusal) {
    throw new Problem(
      'conflict',
      `${target.name} cannot reach ${source.name} at ${addressOf(url)}: ${refusal.message.replace(/\s+/g, ' ')}. ` +
        `Open the network and pg_hba.conf to it, or give ${source.name} a direct address with --peer-url.`,
    );
  }
}

function mayCreate({ mayCreate, user }: ServerFacts): Rule {
  return [mayCreate, `${user} may not create objects in its database. Make ${user} the database's owner.`];
}

function enough(free: number, needed: number, what: string, setting: string): Rule {
  const cause = `it needs ${needed} free ${what}, and has ${Math.max(free, 0)}`;
  return [free >= needed, `${cause}. Raise ${setting} and restart it.`];
}

/** Names every broken rule at once, so that one restart can mend them all. */
function enforce(subject: string, rules: readonly Rule[]): void {
  const broken = rules.filter(([holds]) => !holds).map(([, text]) => text);
  if (broken.length > 0) throw new Problem('conflict', `${subject}: ${broken.join(' Also, ')}`);
}
