import { type Change, parseChanges } from '../core/change.ts';
import type { OutboxPosition, Span } from '../core/positions.ts';
import type { Shard } from './topology/shard.ts';

export interface OutboxSpan extends Span {
  /** Those of its rows, in order. */
  readonly tokens: readonly number[];
}

export async function readOutbox(
  { database }: Shard,
  after: OutboxPosition,
  maxChanges: number,
): Promise<OutboxSpan | undefined> {
  const [span] = await database.rows<OutboxSpan>('read_outbox', after.position, after.token, maxChanges);
  return span;
}

/**
 * The changes after a view's position, if they tell how it counts their photos. No failover can undo them. That takes
 * no wait up to the position of a write that was `acknowledged`, so the span ends there.
 */
export async function previewOutbox(
  { database }: Shard,
  after: number,
  maxChanges: number,
  acknowledged = after,
): Promise<{ readonly position: number; readonly changes: readonly Change[] } | undefined> {
  const [span]: Pick<Span, 'position' | 'changes'>[] =
    acknowledged > after
      ? await database.pollRows('preview_outbox', after, maxChanges, acknowledged)
      : await database.rows('preview_outbox', after, maxChanges);
  return span && { position: span.position, changes: parseChanges(span.changes) };
}

/** Deletes a piece of what was relayed. Returns whether more may be left. */
export function trimOutbox(
  { database }: Shard,
  relayed: OutboxPosition,
  keepSeconds: number,
): Promise<boolean> {
  return database.value('trim_outbox', relayed.position, relayed.token, keepSeconds);
}

/** How long the row after this position has been waiting, or 0 if there is none. */
export function outboxAgeAfter({ database }: Shard, position: number): Promise<number> {
  return database.poll('outbox_age_after', position);
}

/** Whether the outbox holds a checkpoint. If it is `lost`, this shard has been rewound. */
export function findCheckpoint(
  { database }: Shard,
  { position, token }: OutboxPosition,
): Promise<'held' | 'trimmed' | 'lost'> {
  return database.poll('find_checkpoint', position, token);
}
