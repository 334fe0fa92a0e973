import type { Ranking } from '../../../core/standing.ts';
import { grown } from '../structures/grown.ts';
import { isBefore, type Ordering, sortItems } from '../structures/ordering.ts';
import { bottom, type Cut, type Listing, type Stretch, top } from './listing.ts';
import { countBefore, type Scan, sampleOf, scanOf, Tally, takeBest } from './scan.ts';
import type { Steps } from './turns.ts';

/** `takeBest` keeps all the items that it skips, so it skips little more than it takes. */
const maxSkip = 2000;
/** With fewer items, the passes that a band saves cost less than its sample. */
const leastForBand = 50_000;
/** How far a sample may mislead, in standard deviations. About one band in a thousand then misses. */
const deviations = 3.3;

/** The items between two cuts, and what one pass has counted of the others. */
interface Band {
  readonly first: Cut;
  readonly last: Cut;
  readonly items: Uint32Array;
  readonly listing: ScanListing;
  /** The position of its first item. */
  readonly start: number;
  readonly aboveFirst: number;
  readonly atLeastLast: number;
  readonly total: number;
}

/**
 * Answers from items that come in no order. A page at either end is the best of one pass. For any other, a sample shows
 * where it lies, and one pass gathers a narrow band around that, as in Floyd and Rivest's selection. The page, the other
 * half of a window and their ranks then all come from the band.
 */
export class ScanListing implements Listing {
  readonly #scan: Scan;
  readonly #size: number;
  readonly #ordering: Ordering;
  #band: Band | undefined;

  /** The scan has no more than `size` items. */
  constructor(scan: Scan, size: number, ordering: Ordering) {
    this.#scan = scan;
    this.#size = size;
    this.#ordering = ordering;
  }

  *take(stretch: Stretch): Steps<number[]> {
    const { from, skip, count } = stretch;
    if (skip <= maxSkip + count && (from === top || from === bottom || this.#size < leastForBand))
      return yield* takeBest(this.#scan, this.#ordering, stretch);
    for (let margin = deviations; ; margin *= 2) {
      const items = this.#band && (yield* this.#takeFrom(this.#band, stretch));
      if (items) return items;
      this.#band = yield* this.#gather(...(yield* this.#cutsAround(stretch, margin)));
    }
  }

  *count(values: readonly number[]): Steps<Ranking> {
    const band = this.#band;
    if (!band || values.some((value) => value > band.first.value || value < band.last.value))
      return yield* new Tally(values).add(this.#scan, this.#ordering, 1);
    const { first, last, start, aboveFirst, atLeastLast, total } = band;
    const inside = yield* band.listing.count(values);
    return {
      total,
      above: (value) => (value === first.value ? aboveFirst : start + inside.above(value)),
      atLeast: (value) => (value === last.value ? atLeastLast : start + inside.atLeast(value)),
    };
  }

  /** Returns undefined unless the band holds the whole stretch. */
  *#takeFrom(band: Band, { from, isBackwards, skip, count }: Stretch): Steps<number[] | undefined> {
    const size = band.items.length;
    const inside = (yield* this.#positionOf(from, band)) - band.start;
    const left = skip + (isBackwards ? size - inside : inside);
    const reachesEnd = isBackwards ? band.start === 0 : band.start + size === band.total;
    if (left < 0 || (left + count > size && !reachesEnd)) return undefined;
    if (left >= size) return [];
    return yield* band.listing.take({ from: isBackwards ? bottom : top, isBackwards, skip: left, count });
  }

  *#positionOf(cut: Cut, { items, start, total }: Band): Steps<number> {
    if (cut === top || cut === bottom) return cut === top ? 0 : total;
    const inside = yield* countBefore(scanOf(items), this.#ordering, cut);
    const isKnown = (inside > 0 || start === 0) && (inside < items.length || start + inside === total);
    return isKnown ? start + inside : yield* countBefore(this.#scan, this.#ordering, cut);
  }

  /** Two cuts that probably have a stretch between them, and as many items on its other side. */
  *#cutsAround({ from, isBackwards, skip, count }: Stretch, margin: number): Steps<[Cut, Cut]> {
    const ordering = this.#ordering;
    const { items, stride } = yield* sampleOf(this.#scan);
    sortItems(ordering, items);
    const skipped = Math.min(skip / stride, items.length);
    const place = (yield* countBefore(scanOf(items), ordering, from)) + (isBackwards ? -skipped : skipped);
    const middle = Math.min(Math.max(place, 0), items.length);
    const reach = count / stride + margin * (1 + Math.sqrt(skipped + count / stride));
    const cutAt = (item: number | undefined): Cut | undefined =>
      item === undefined
        ? undefined
        : { value: ordering.value(item), tiedBefore: (other) => ordering.winsTie(other, item) };
    return [
      cutAt(items[Math.floor(middle - reach)]) ?? top,
      cutAt(items[Math.ceil(middle + reach)]) ?? bottom,
    ];
  }

  *#gather(first: Cut, last: Cut): Steps<Band> {
    const { value } = this.#ordering;
    const [highest, lowest] = [first.value, last.value];
    const counts = { start: 0, aboveFirst: 0, atLeastLast: 0, total: 0 };
    let found = new Uint32Array();
    let size = 0;
    yield* this.#scan((block) => {
      if (size + block.length > found.length) found = grown(found, 2 * size + block.length);
      let [above, atLeast, tiedBefore] = [0, 0, 0];
      for (let at = 0; at < block.length; at++) {
        const item = block[at] as number;
        const own = value(item);
        above += +(own > highest);
        atLeast += +(own >= lowest);
        // One branch, which is seldom taken, in place of two that no processor could foresee.
        if ((+(own <= highest) & +(own >= lowest)) === 0) continue;
        if (isBefore(item, own, highest, first.tiedBefore)) tiedBefore++;
        else if (isBefore(item, own, lowest, last.tiedBefore)) found[size++] = item;
      }
      counts.start += above + tiedBefore;
      counts.aboveFirst += above;
      counts.atLeastLast += atLeast;
      counts.total += block.length;
    });
    const items = found.subarray(0, size);
    return { first, last, items, listing: new ScanListing(scanOf(items), size, this.#ordering), ...counts };
  }
}
