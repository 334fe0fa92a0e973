import { Type } from '@sinclair/typebox';
import { Cursors, type Page } from '../core/cursor.ts';
import { formatSlot, slotOf } from '../core/hash.ts';
import type { Tag } from '../core/schemas/tags.ts';
import { formatTime } from '../core/time.ts';
import { setContest } from '../index-db/rules.ts';
import { listTags, readTag, type StoredTag } from '../index-db/tags.ts';
import type { Links } from './links.ts';
import { spreadRules } from './rules.ts';

const most = Number.MAX_SAFE_INTEGER;
const cursors = new Cursors(Type.Tuple([Type.Integer({ minimum: 0, maximum: most }), Type.String()]));

export interface TagQuery {
  readonly prefix: string;
  readonly sort: 'name' | 'photos';
  readonly limit: number;
  readonly cursor?: string;
}

export async function describeTag({ index }: Links, tag: string): Promise<Tag> {
  return toTag(await readTag(index, tag));
}

export async function findTags(
  { index }: Links,
  { prefix, sort, limit, cursor }: TagQuery,
): Promise<Page<Tag>> {
  const scope = ['tags', prefix, sort];
  const found = await listTags(
    index,
    prefix,
    sort === 'photos',
    cursors.parse(scope, cursor) ?? [most, ''],
    limit + 1,
  );
  return cursors.page(scope, found.map(toTag), limit, ({ photos, tag }) => [photos, tag]);
}

/** Sets or clears a contest's closing time, and returns once every shard enforces it. */
export async function scheduleContest(links: Links, tag: string, closesMs: number | null): Promise<Tag> {
  await setContest(links.index, tag, closesMs);
  await spreadRules(links);
  return describeTag(links, tag);
}

function toTag({ tag, photos, closesMs }: StoredTag): Tag {
  return {
    tag,
    hash: formatSlot(slotOf(tag)),
    photos,
    closesAt: closesMs === null ? null : formatTime(closesMs),
  };
}
