import type { ContestPatch } from '../../core/contest.ts';
import type { Tag } from '../../core/schemas/tags.ts';
import { setContest } from '../../index-db/contests.ts';
import { describeTag } from '../photos/tags.ts';
import { spreadRules } from '../topology/rules.ts';
import { bringEntriesInStep } from './entries.ts';
import type { CountingDeps } from './tagged-photos.ts';

/** Makes or changes a contest, and returns once every shard enforces it. If that fails, a worker finishes the job. */
export async function scheduleContest(deps: CountingDeps, tag: string, patch: ContestPatch): Promise<Tag> {
  await setContest(deps.index, tag, patch);
  await spreadRules(deps);
  await bringEntriesInStep(deps);
  return describeTag(deps.index, tag);
}
