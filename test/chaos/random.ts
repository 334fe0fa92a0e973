import murmurhash from 'murmurhash';

/** A repeatable stream of choices. Each part of a run has its own, so timing never changes what it draws. */
export class Random {
  readonly #name: string;
  #draws = 0;

  constructor(name: string) {
    this.#name = name;
  }

  fork(name: string): Random {
    return new Random(`${this.#name}/${name}`);
  }

  /** A whole number from `lowest` to `highest`, both included. */
  between(lowest: number, highest: number): number {
    return lowest + (murmurhash.v3(`${this.#name}/${this.#draws++}`) % (highest - lowest + 1));
  }

  chance(percent: number): boolean {
    return this.between(1, 100) <= percent;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)]!;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.map(() => left.splice(this.between(0, left.length - 1), 1)[0]!);
  }
}
