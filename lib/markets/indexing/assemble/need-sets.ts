import { ABSENT, FingerprintMap, fingerprintOfNumbers } from "../fingerprint.ts";

export interface NeedSet {
  row: number;
  needs: number[];
  reviews: number;
}

/** Counts the reviews that have one row and the same needs, so that a tally is told of each such set only once. */
export class NeedSets {
  readonly #positions = new FingerprintMap();
  readonly #sets: NeedSet[] = [];

  /** The review's needs run from `start` up to `end`. */
  add(row: number, needs: Uint32Array, start: number, end: number): void {
    const print = fingerprintOfNumbers(row, needs, start, end);
    const at = this.#positions.get(print);
    if (at !== ABSENT) this.#sets[at].reviews++;
    else this.#positions.set(print, this.#sets.push({ row, needs: [...needs.subarray(start, end)], reviews: 1 }) - 1);
  }

  sets(): readonly NeedSet[] {
    return this.#sets;
  }
}
