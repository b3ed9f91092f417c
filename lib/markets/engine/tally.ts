import type { MarketDefinition } from "../market-file/definition.ts";

/** A feature that a review mentions, or one value of a categorical feature. */
export interface Mention {
  feature: string;
  value?: string;
}

/** Plain data, for a snapshot's header. An entry is [reviews, item's row, ...positions in `mentions`]. */
export interface StoredTally {
  silent: number;
  mentions: string[];
  entries: number[][];
}

export const NO_ITEM = -1;

/**
 * Counts reviews by what they mention. It holds whole numbers alone: splitting a review among its item's values waits
 * for the build, so the market is the same in whatever order the reviews come.
 */
export class SegmentTally {
  /** Reviews that mention nothing. */
  silent = 0;
  readonly #keepsItems: boolean;
  readonly #codes = new Map<string, number>();
  readonly #counts = new Map<string, number>();

  constructor({ features }: Pick<MarketDefinition, "features">) {
    this.#keepsItems = Object.values(features).some(({ type, always }) => type === "categorical" && always);
  }

  /** Adds reviews of the item in this row that all mention the same. */
  add(mentions: Iterable<Mention>, row: number = NO_ITEM, reviews = 1): void {
    const codes = new Set<number>();
    for (const { feature, value } of mentions) {
      codes.add(this.#code(value === undefined ? feature : `${feature}=${value}`));
    }
    if (codes.size === 0) this.silent += reviews;
    else this.#count(row, [...codes], reviews);
  }

  toJSON(): StoredTally {
    return {
      silent: this.silent,
      mentions: [...this.#codes.keys()],
      entries: Array.from(this.#counts, ([key, reviews]) => [reviews, ...key.split(",").map(Number)]),
    };
  }

  #code(mention: string): number {
    const code = this.#codes.get(mention) ?? this.#codes.size;
    this.#codes.set(mention, code);
    return code;
  }

  #count(row: number, codes: number[], reviews: number): void {
    const key = `${this.#keepsItems ? row : NO_ITEM},${codes.sort((a, b) => a - b).join(",")}`;
    this.#counts.set(key, (this.#counts.get(key) ?? 0) + reviews);
  }
}
