import { formatSlot, slotCount } from '../../core/hash.ts';
import { holdsSlot, type MappedRange, type SlotRange } from '../../core/slot-map.ts';

/** Slots on which the map, and every shard, each say one thing. */
export interface Stretch extends SlotRange {
  /** What the map says, if anything. */
  readonly mapped: MappedRange | undefined;
  /** The shards that say they own these slots, the rightful owner first. */
  readonly claims: readonly MappedRange[];
}

/** Cuts the slots wherever the map or a shard's claim does. The highest epoch wins, and the map breaks a tie. */
export function weighClaims(map: readonly MappedRange[], claims: readonly MappedRange[]): Stretch[] {
  const edges = [...map, ...claims].flatMap(({ from, to }) => [from, to]);
  const cuts = [...new Set([0, slotCount, ...edges])].sort((a, b) => a - b);
  return cuts.slice(1).map((to, index) => {
    const from = cuts[index] as number;
    const mapped = map.find((range) => holdsSlot(range, from));
    const isMapped = ({ shard }: MappedRange): number => Number(shard === mapped?.shard);
    const rivals = claims.filter((claim) => holdsSlot(claim, from));
    return {
      from,
      to,
      mapped,
      claims: rivals.sort((a, b) => b.epoch - a.epoch || isMapped(b) - isMapped(a)),
    };
  });
}

export function formatSlots({ from, to }: SlotRange): string {
  return `${formatSlot(from)}–${formatSlot(to - 1)}`;
}
