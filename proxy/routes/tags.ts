import type { Cluster } from '../../cluster/cluster.ts';
import { describeTag, findTags, scheduleContest } from '../../cluster/tags.ts';
import { getTagSchema, listTagsSchema, setContestSchema } from '../../core/schemas/tags.ts';
import { foldTag, parseTag } from '../../core/tag.ts';
import { parseTime } from '../../core/time.ts';
import { type Api, route } from '../api.ts';

export function tagRoutes(app: Api, cluster: Cluster): void {
  app.get('/tags', route('read', listTagsSchema), async ({ query }) => {
    if (query.fresh) await cluster.barrier.fresh();
    return findTags(cluster, { ...query, prefix: foldTag(query.prefix) });
  });

  app.get('/tags/:tag', route('read', getTagSchema), async ({ params, query }) => {
    if (query.fresh) await cluster.barrier.fresh();
    return describeTag(cluster, parseTag(params.tag));
  });

  app.put('/tags/:tag', route('app', setContestSchema), ({ params, body: { closesAt } }) =>
    scheduleContest(
      cluster,
      parseTag(params.tag),
      closesAt === null ? null : parseTime(closesAt, 'closesAt'),
    ),
  );
}
