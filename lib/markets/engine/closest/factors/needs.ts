import { sampledPercent } from "../../../../core/wording.ts";
import type { ScalarFeature } from "../../features/scalar.ts";
import { headToHead } from "../../search/algorithms/shortlist.ts";
import type { SearchIndex, Subject } from "../../search/types.ts";
import type { Phrase } from "./factor.ts";

export const NEEDS_ABOUT =
  "How nearly they serve the same customers, which lets an amenity or an opinion move the list.";

/** Needs say little of whom customers look at, so they mostly settle near ties. */
const STRENGTH = 0.1;
const FLOOR = 0.02;
/** The likeness of two items with half their customers in common. */
export const WELL_SHARED = 0.5 ** STRENGTH;
/** Past this share of estimated values, a head-to-head figure is more the market's than the two items'. */
const MOSTLY_GUESSED = 0.25;

/** The customers that one item shares with others. It is the costly factor, so overlaps are worked out in batches. */
export class SharedCustomers {
  readonly reach: number;
  readonly #index: SearchIndex;
  readonly #overlapsWith: (rows: readonly number[]) => number[];
  readonly #overlaps = new Map<number, number>();
  readonly #scalars: readonly ScalarFeature[];
  readonly #estimated: boolean[];

  constructor(index: SearchIndex, target: Subject, scalars: readonly ScalarFeature[], estimates: readonly string[]) {
    this.reach = index.reach(target);
    this.#index = index;
    this.#overlapsWith = index.overlapsWith(target);
    this.#scalars = scalars;
    this.#estimated = scalars.map(({ name }) => estimates.includes(name));
  }

  /** Makes later questions about these rows cheap. */
  prepare(rows: readonly number[]): void {
    const wanted = rows.filter((row) => !this.#overlaps.has(row));
    if (wanted.length === 0) return;
    for (const [at, overlap] of this.#overlapsWith(wanted).entries()) this.#overlaps.set(wanted[at], overlap);
  }

  overlap(row: number): number {
    if (!this.#overlaps.has(row)) this.prepare([row]);
    return this.#overlaps.get(row) as number;
  }

  /** Two items that nobody has reviewed have the same estimates, which must not make them look alike. */
  likeness(row: number): number {
    return (FLOOR + (1 - FLOOR) * Math.min(1, this.#headToHead(row)) * (1 - this.#guessed(row))) ** STRENGTH;
  }

  phrase(row: number): Phrase {
    const guessed = this.#guessed(row);
    if (guessed > MOSTLY_GUESSED)
      return { text: "too little is known of the needs that they serve", estimate: true, against: true };
    return {
      text: `${sampledPercent(this.#headToHead(row))} alike in the customers that they can serve`,
      estimate: guessed > 0,
    };
  }

  #headToHead(row: number): number {
    return headToHead(this.overlap(row), this.reach, this.#index.reach(row));
  }

  #guessed(row: number): number {
    let count = 0;
    for (let at = 0; at < this.#scalars.length; at++) {
      if (this.#estimated[at] || Number.isNaN(this.#scalars[at].cell(row))) count++;
    }
    return count / (this.#scalars.length + 1);
  }
}
