/** Counts in a row, as a Fenwick tree. Changing one, and summing those before one, each take a logarithm of their number. */
export class RunningTotals {
  readonly #tree: Int32Array;

  /** The counts start as `first`, and the rest of them as zero. */
  constructor(length: number, first: readonly number[] = []) {
    const tree = new Int32Array(length + 1);
    tree.set(first, 1);
    for (let node = 1; node <= length && first.length > 0; node++) {
      const parent = node + (node & -node);
      if (parent <= length) (tree[parent] as number) += tree[node] as number;
    }
    this.#tree = tree;
  }

  add(index: number, change: number): void {
    const tree = this.#tree;
    for (let node = index + 1; node < tree.length; node += node & -node) (tree[node] as number) += change;
  }

  /** The sum of the counts before this one. */
  before(index: number): number {
    let sum = 0;
    for (let node = index; node > 0; node &= node - 1) sum += this.#tree[node] as number;
    return sum;
  }

  /** The last index with no more than `sum` before it. */
  indexAt(sum: number): number {
    const tree = this.#tree;
    let index = 0;
    let left = sum;
    for (let step = 1 << (31 - Math.clz32(tree.length)); step >= 1; step >>= 1) {
      if (index + step >= tree.length || (tree[index + step] as number) > left) continue;
      index += step;
      left -= tree[index] as number;
    }
    return index;
  }
}
