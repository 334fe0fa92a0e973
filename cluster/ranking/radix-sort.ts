import { endianness } from 'node:os';
import { inSpans, type Steps } from './steps.ts';

export interface Sorted {
  readonly items: Uint32Array;
  /** That of each item. */
  readonly keys: Float64Array<ArrayBuffer>;
}

/** From this many items on, fewer passes are worth their larger tables of counts. */
const wideFrom = 30_000;

/**
 * Sorts items by a number each, lowest first, and keeps equal ones in their order. It leaves out those whose key
 * is null, and may overwrite `items`.
 *
 * This is a radix sort on the bits of the doubles, from the least significant digit up. A digit that is the same
 * in all of them is skipped, which for small whole numbers is most.
 */
export function* radixSort(items: Uint32Array, keyOf: (item: number) => number | null): Steps<Sorted> {
  const keys = new Float64Array(items.length);
  let length = 0;
  yield* inSpans(items.length, (start, end) => {
    for (let at = start; at < end; at++) {
      const item = items[at] as number;
      const key = keyOf(item);
      if (key === null) continue;
      items[length] = item;
      // Adding zero turns -0, whose bits differ, into 0.
      keys[length++] = key + 0;
    }
  });

  const Digits = length < wideFrom ? Uint8Array : Uint16Array;
  const digitsPerKey = Float64Array.BYTES_PER_ELEMENT / Digits.BYTES_PER_ELEMENT;
  const radix = 256 ** Digits.BYTES_PER_ELEMENT;
  const placeOf = (pass: number): number => (endianness() === 'LE' ? pass : digitsPerKey - 1 - pass);
  let from: Sorted = { items: items.subarray(0, length), keys: keys.subarray(0, length) };
  let to: Sorted = { items: new Uint32Array(length), keys: new Float64Array(length) };
  for (let pass = 0; pass < digitsPerKey; pass++) {
    const [{ items: oldItems, keys: oldKeys }, { items: newItems, keys: newKeys }] = [from, to];
    const digits = new Digits(oldKeys.buffer);
    const place = placeOf(pass);
    const signFlip = pass === digitsPerKey - 1 ? radix / 2 : 0;
    // A negative double is lower the larger its bits are, and its sign bit would put it last.
    const digitAt = (at: number): number =>
      (digits[at * digitsPerKey + place] as number) ^ ((oldKeys[at] as number) < 0 ? radix - 1 : signFlip);

    const starts = new Uint32Array(radix);
    yield* inSpans(length, (start, end) => {
      for (let at = start; at < end; at++) (starts[digitAt(at)] as number)++;
    });
    if (starts[digitAt(0)] === length) continue;
    for (let digit = 0, sum = 0; digit < radix; digit++) {
      const count = starts[digit] as number;
      starts[digit] = sum;
      sum += count;
    }
    yield* inSpans(length, (start, end) => {
      for (let at = start; at < end; at++) {
        const target = (starts[digitAt(at)] as number)++;
        newItems[target] = oldItems[at] as number;
        newKeys[target] = oldKeys[at] as number;
      }
    });
    [from, to] = [to, from];
  }
  return from;
}
