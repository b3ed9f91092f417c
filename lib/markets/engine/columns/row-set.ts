/** A set of rows, one bit to a row, so that a scope's rules combine 32 items at a time. */
export class RowSet {
  readonly words: Int32Array;

  constructor(words: Int32Array) {
    this.words = words;
  }

  static none(rowCount: number): RowSet {
    return new RowSet(new Int32Array((rowCount + 31) >>> 5));
  }

  static all(rowCount: number): RowSet {
    const words = RowSet.none(rowCount).words.fill(-1);
    if (rowCount % 32 > 0) words[words.length - 1] = ~(-1 << (rowCount % 32));
    return new RowSet(words);
  }

  get size(): number {
    const { words } = this;
    let size = 0;
    for (let at = 0; at < words.length; at++) {
      const pairs = words[at] - ((words[at] >>> 1) & 0x55555555);
      const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
      size += Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
    }
    return size;
  }

  has(row: number): boolean {
    return (this.words[row >>> 5] & (1 << row)) !== 0;
  }

  copy(): RowSet {
    return new RowSet(this.words.slice());
  }

  /** Adds those of `rows[from]` to `rows[to - 1]` that are absent, and removes those that are present. */
  toggle(rows: Uint32Array, from = 0, to: number = rows.length): this {
    const { words } = this;
    for (let at = from; at < to; at++) words[rows[at] >>> 5] ^= 1 << rows[at];
    return this;
  }

  intersect({ words: others }: RowSet): this {
    const { words } = this;
    for (let at = 0; at < words.length; at++) words[at] &= others[at];
    return this;
  }

  subtract({ words: others }: RowSet): this {
    const { words } = this;
    for (let at = 0; at < words.length; at++) words[at] &= ~others[at];
    return this;
  }

  /** Removes the rows that fail a test, and lists the others. */
  keep(test: (row: number) => boolean): number[] {
    const { words } = this;
    const kept: number[] = [];
    for (let at = 0; at < words.length; at++) {
      for (let left = words[at]; left !== 0; left &= left - 1) {
        const row = at * 32 + 31 - Math.clz32(left & -left);
        if (test(row)) kept.push(row);
        else words[at] ^= left & -left;
      }
    }
    return kept;
  }
}

const STEPS = 64;

/**
 * Turns any stretch of an order of rows into a set, without going through the stretch. It keeps the set of the rows
 * before each of a few steps, subtracts two of those, and corrects the ends.
 */
export class Stretches {
  readonly #order: Uint32Array;
  readonly #step: number;
  readonly #before: RowSet[];

  constructor(order: Uint32Array, rowCount: number) {
    this.#order = order;
    this.#step = Math.max(1, Math.ceil(order.length / STEPS));
    this.#before = [RowSet.none(rowCount)];
    for (let at = 0; at < STEPS; at++) {
      this.#before.push(this.#before[at].copy().toggle(order, this.#start(at), this.#start(at + 1)));
    }
  }

  between(from: number, to: number): RowSet {
    if (to - from < this.#step) return this.#before[0].copy().toggle(this.#order, from, to);
    const [first, last] = [from, to].map((position) => Math.round(position / this.#step));
    const correct = (rows: RowSet, position: number, step: number) =>
      rows.toggle(this.#order, Math.min(position, this.#start(step)), Math.max(position, this.#start(step)));
    return correct(correct(this.#before[last].copy().subtract(this.#before[first]), from, first), to, last);
  }

  #start(step: number): number {
    return Math.min(step * this.#step, this.#order.length);
  }
}
