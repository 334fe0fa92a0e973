import type { FastifyReply } from 'fastify';
import { addShard } from '../../cluster/admin/add-shard.ts';
import { abortMoves, currentMove, drainShard, rebalance } from '../../cluster/admin/rebalance.ts';
import { changeShardUrl } from '../../cluster/admin/set-url.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import {
  abortRebalanceSchema,
  addShardSchema,
  drainShardSchema,
  getRebalanceSchema,
  type PlannedMove,
  rebalanceSchema,
  setShardUrlSchema,
} from '../../core/schemas/shards.ts';
import { type Api, route } from '../api.ts';
import { bodyIsOptional } from '../optional-body.ts';

export function shardRoutes(app: Api, cluster: Cluster): void {
  app.post('/admin/shards', route('admin', addShardSchema), async ({ body }, reply) =>
    accepted(reply, await addShard(cluster, body)),
  );

  app.post(
    '/admin/shards/:name/drain',
    { ...route('admin', drainShardSchema), ...bodyIsOptional },
    async ({ params, body }, reply) => accepted(reply, await drainShard(cluster, params.name, body.dryRun)),
  );

  app.put('/admin/shards/:name/url', route('admin', setShardUrlSchema), async ({ params, body }, reply) => {
    await changeShardUrl(cluster.index, params.name, body.url, body.peerUrl);
    await cluster.topology.refresh();
    return reply.code(204).send(null);
  });

  app.post(
    '/admin/rebalance',
    { ...route('admin', rebalanceSchema), ...bodyIsOptional },
    async ({ body }, reply) => accepted(reply, await rebalance(cluster, body)),
  );

  app.get('/admin/rebalance', route('admin', getRebalanceSchema), async () => ({
    task: await currentMove(cluster),
  }));

  app.post('/admin/rebalance/abort', route('admin', abortRebalanceSchema), async (_request, reply) =>
    reply.code(202).send(await abortMoves(cluster)),
  );
}

/** A dry run starts no task, and so is answered with 200. */
function accepted(reply: FastifyReply, move: PlannedMove): PlannedMove {
  reply.code(move.task ? 202 : 200);
  return move;
}
