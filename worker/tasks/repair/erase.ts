import type { Cluster } from '../../../cluster/cluster.ts';
import { relayWaitMs } from '../../../cluster/repair/inspection.ts';
import type { UserContent } from '../../../cluster/repair/start.ts';
import { photosOfUser } from '../../../cluster/users.ts';
import { votesBy } from '../../../cluster/votes.ts';
import { parsePhotoId } from '../../../core/photo-id.ts';
import { isProblem } from '../../../core/problem.ts';
import type { TaskProgress } from '../../../core/schemas/tasks.ts';
import type { TaskHandler } from '../task-handler.ts';
import { reporting } from './reporting.ts';

type Rows = 'photos' | 'votes';

interface ErasureProgress extends TaskProgress {
  readonly step: Rows;
  readonly removed: Readonly<Record<Rows, number>>;
  /** Null once the step has ended. It is a sort key, so it outlives a move. */
  readonly cursor: string | null;
}

/** Small enough to share a write call with live traffic. */
const limit = 200;

/**
 * Removes a user's votes and, for an `erase`, first their photos. It goes through the ordinary write path, newest
 * first, so it ends even if the user goes on writing.
 */
export function eraseUser(cluster: Cluster): TaskHandler<UserContent, ErasureProgress> {
  const { writes, barrier } = cluster;

  async function removePage(user: string, step: Rows, cursor?: string): Promise<[number, string | null]> {
    if (step === 'photos') {
      const { items, next } = await photosOfUser(cluster, user, 'latest', true, { limit, cursor });
      await Promise.all(items.map(({ id }) => writes.deletePhoto(id)));
      return [items.length, next];
    }
    const { items, next } = await votesBy(cluster, user, { limit, cursor });
    await Promise.all(
      items.map(({ photo }) =>
        writes.vote({ photo: parsePhotoId(photo), voter: user, score: null }).catch((error) => {
          // The photo has just been deleted, and its votes go with it.
          if (!isProblem(error, 'not_found')) throw error;
        }),
      ),
    );
    return [items.length, next];
  }

  return async (context) => {
    const { content, progress } = context.task;
    const removed = { photos: 0, votes: 0, ...progress?.removed };
    const steps: Rows[] =
      content.kind === 'erase' && progress?.step !== 'votes' ? ['photos', 'votes'] : ['votes'];

    async function* work(): AsyncGenerator<ErasureProgress> {
      for (const step of steps) {
        for (let cursor = progress?.step === step ? progress.cursor : undefined; cursor !== null; ) {
          const [rows, next] = await removePage(content.user, step, cursor);
          removed[step] += rows;
          cursor = next;
          yield { done: removed[step], unit: step, step, removed, cursor };
        }
      }
    }
    await reporting(context, work());
    await barrier.settled(relayWaitMs, context.signal);
    return removed;
  };
}
