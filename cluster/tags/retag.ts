import { isContest } from '../../core/contest.ts';
import { slotOf } from '../../core/hash.ts';
import { Problem } from '../../core/problem.ts';
import { parseTag } from '../../core/tag.ts';
import { readContest, setContest } from '../../index-db/contests.ts';
import type { Database } from '../../postgres/database.ts';
import { withdrawResults } from '../../shard-db/contests/results.ts';
import { retagPhotos } from '../../shard-db/photos/tags.ts';
import { sweepDrafts } from '../contests/counting.ts';
import { taggedWithHidden } from '../contests/tagged-photos.ts';
import type { RepairDeps } from '../repair/deps.ts';
import { type RewriteProgress, rewritePhotos } from '../repair/rewrite-photos.ts';
import type { TaskContext, TaskHandler } from '../tasks/task-handler.ts';
import { spreadRules } from '../topology/rules.ts';

interface Retagging {
  readonly kind: 'merge-tag' | 'delete-tag';
  readonly tag: string;
  readonly into?: string;
}

type RetagProgress = RewriteProgress & { readonly photos?: number };

/** The task that merges one tag into another. Contests have rules for entering and leaving, so neither may be one. */
export async function merging(index: Database, from: string, to: string): Promise<Retagging> {
  const [tag, into] = [parseTag(from), parseTag(to)];
  if (tag === into) throw new Problem('invalid', 'A tag cannot be merged into itself.');
  for (const name of [tag, into]) {
    const { contest } = await readContest(index, name);
    if (contest && isContest(contest))
      throw new Problem(
        'conflict',
        `${JSON.stringify(name)} is a contest, so it cannot be merged. Enter or withdraw its photos one by one.`,
      );
  }
  return { kind: 'merge-tag', tag, into };
}

export function mergeTag(deps: RepairDeps): TaskHandler<Retagging, RetagProgress> {
  return async (context) => {
    const { tag, into = '' } = context.task.content;
    await assertIsNext(deps, context.task);
    return retag(deps, context, await merging(deps.index, tag, into));
  };
}

/** A contest first becomes a plain tag, so that even a closed one lets its photos go. */
export function deleteTag(deps: RepairDeps): TaskHandler<Retagging, RetagProgress> {
  const { index, topology } = deps;
  return async (context) => {
    const tag = parseTag(context.task.content.tag);
    await assertIsNext(deps, context.task);
    const { contest } = await readContest(index, tag);
    // One that an earlier attempt did not find is new, and stops the task.
    if (contest && !context.task.progress) {
      const defaults = Object.fromEntries(Object.keys(contest.rules).map((rule) => [rule, null]));
      await setContest(index, tag, { ...defaults, closesMs: null });
    }
    const result = await retag(deps, context, { tag });
    await topology.onOwner(slotOf(tag), (shard) => withdrawResults(shard, tag));
    await sweepDrafts(topology, tag, Number.MAX_SAFE_INTEGER);
    return result;
  };
}

async function retag(
  deps: RepairDeps,
  context: TaskContext<unknown, RetagProgress>,
  { tag, into }: Omit<Retagging, 'kind'>,
): Promise<{ photos: number }> {
  await spreadRules(deps);
  const tagged = await taggedWithHidden(deps, [tag]);
  const counts = { photos: context.task.progress?.photos ?? 0 };
  await rewritePhotos(
    deps,
    context,
    async (shard, slots, after) => {
      const { photos, last } = await retagPhotos(shard, slots, after, tag, into, tagged);
      counts.photos += photos;
      return last;
    },
    counts,
  );
  return counts;
}

/** Tasks that share a tag run in the order of their calls. Otherwise b into c could overtake a into b. */
async function assertIsNext(
  { tasks }: RepairDeps,
  { id, content }: { id: number; content: Retagging },
): Promise<void> {
  const others = await Promise.all(['merge-tag', 'delete-tag'].map((kind) => tasks.own.unfinished(kind)));
  const tagsOf = ({ tag, into = tag }: Retagging): string[] => [tag, into];
  const earlier = others
    .flat()
    .find(
      (other) =>
        other.id < id && tagsOf(other.content as Retagging).some((tag) => tagsOf(content).includes(tag)),
    );
  if (earlier) throw new Problem('busy', `Task ${earlier.id} has one of these tags, and goes first.`);
}
