import type { Operator } from "../../market-file/conditions.ts";
import type { Spread } from "../schemas/items.ts";
import { type RowSet, Stretches } from "./row-set.ts";
import { type Codes, codesUpTo, countUntil } from "./sections.ts";

/** A column as its distinct values in rising order, which also makes it the scale that items are ranked on. */
export interface StoredNumbers {
  distinct: Float64Array;
  /** How many cells lie below each distinct value, and at the end how many are known. */
  below: Uint32Array;
  /** Each row's position in `distinct`, or its length for an empty cell. */
  codes: Codes;
  /** The rows with a value, in order of value. */
  rows?: Uint32Array;
}

function firstAtLeast(sorted: Float64Array, value: number): number {
  let low = 0;
  for (let length = sorted.length; length > 0; ) {
    const half = length >>> 1;
    if (sorted[low + half] < value) low += length - half;
    length = half;
  }
  return low;
}

/** NaN is an empty cell. */
export function storeNumbers(numbers: ArrayLike<number>, { withRows = false } = {}): StoredNumbers {
  const sorted = new Float64Array(numbers).sort();
  let count = 0;
  for (const value of sorted) {
    if (Number.isNaN(value)) break;
    if (count === 0 || value !== sorted[count - 1]) sorted[count++] = value + 0;
  }
  const distinct = sorted.slice(0, count);
  const codes = codesUpTo(count, numbers.length);
  const below = new Uint32Array(count + 1);
  for (let row = 0; row < codes.length; row++) {
    codes[row] = Number.isNaN(numbers[row]) ? count : firstAtLeast(distinct, numbers[row]);
    if (codes[row] < count) below[codes[row] + 1]++;
  }
  for (let code = 0; code < count; code++) below[code + 1] += below[code];
  if (!withRows) return { distinct, below, codes };

  const rows = new Uint32Array(below[count]);
  const next = below.slice();
  for (let row = 0; row < codes.length; row++) if (codes[row] < count) rows[next[codes[row]]++] = row;
  return { distinct, below, codes, rows };
}

/** Interpolates between neighbours, as a spreadsheet's QUARTILE does. */
export function spreadOf(count: number, nth: (rank: number) => number): Spread {
  const quantile = (share: number) => {
    const rank = (count - 1) * share;
    const lower = nth(Math.floor(rank));
    return lower + (nth(Math.ceil(rank)) - lower) * (rank % 1);
  };
  const [min, lowerQuartile, median, upperQuartile, max] = [0, 0.25, 0.5, 0.75, 1].map(quantile);
  return { min, lowerQuartile, median, upperQuartile, max };
}

export class Numbers {
  /** The cells that are not empty. */
  readonly known: number;
  readonly #stored: StoredNumbers;
  #stretches?: Stretches;

  constructor(stored: StoredNumbers) {
    this.known = stored.below[stored.distinct.length];
    this.#stored = stored;
  }

  at(row: number): number {
    const { distinct, codes } = this.#stored;
    return codes[row] < distinct.length ? distinct[codes[row]] : Number.NaN;
  }

  countBelow(value: number): number {
    return this.#stored.below[firstAtLeast(this.#stored.distinct, value)];
  }

  countAtMost(value: number): number {
    const { distinct, below } = this.#stored;
    const code = firstAtLeast(distinct, value);
    return below[distinct[code] === value ? code + 1 : code];
  }

  /** The known value with this many before it. */
  nth(rank: number): number {
    const { distinct, below } = this.#stored;
    return distinct[countUntil(distinct.length, (code) => below[code + 1] > rank)];
  }

  /** The rows that meet a condition. The column must have been stored with its rows. */
  rowsWhere(operator: Operator, limit: number): RowSet {
    if (operator === "!=") return this.#stretch(0, this.known).subtract(this.rowsWhere("=", limit));
    const [below, atMost] = [this.countBelow(limit), this.countAtMost(limit)];
    if (operator === "=") return this.#stretch(below, atMost);
    const edge = operator === "<" || operator === ">=" ? below : atMost;
    return operator.startsWith("<") ? this.#stretch(0, edge) : this.#stretch(edge, this.known);
  }

  rowsBetween(low: number, high: number): RowSet {
    return this.#stretch(this.countBelow(low), this.countAtMost(high));
  }

  /** Gives every row `convert` of its value, which is worked out once for each distinct value. */
  map(convert: (value: number) => number): Float64Array {
    const { distinct, codes } = this.#stored;
    const converted = new Float64Array(distinct.length + 1);
    for (let code = 0; code < converted.length; code++) converted[code] = convert(distinct[code] ?? Number.NaN);
    const mapped = new Float64Array(codes.length);
    for (let row = 0; row < codes.length; row++) mapped[row] = converted[codes[row]];
    return mapped;
  }

  #stretch(from: number, to: number): RowSet {
    const { rows, codes } = this.#stored;
    if (!rows) throw new Error("The column was stored without its rows.");
    this.#stretches ??= new Stretches(rows, codes.length);
    return this.#stretches.between(from, to);
  }
}
