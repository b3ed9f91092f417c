import type { Place } from "../../core/errors.ts";
import { placeColumns } from "../market-file/closest.ts";
import { isOrdering, parseCondition } from "../market-file/conditions.ts";
import type { MarketDefinition } from "../market-file/definition.ts";
import type { RuleColumn } from "./columns/scope-columns.ts";
import type { Lists } from "./columns/sections.ts";
import type { SegmentTally } from "./tally.ts";

/** A market's files, read into columns. Every array with an entry for each item is in the order of `ids`. */
export interface MarketInput {
  definition: MarketDefinition;
  /** Distinct, and at least one. */
  ids: readonly string[];
  /** An item with an empty name goes by its id. */
  names?: readonly string[];
  urls?: readonly string[];
  /** Free text that says what each item is. */
  about?: readonly string[];
  /** An entry for every feature of the definition, by its name. An `optional` one without an entry is left out. */
  cells: ReadonlyMap<string, FeatureCells>;
  /** An entry for each of `ruleColumns(definition)`, by its name. */
  columns?: ReadonlyMap<string, RuleColumn>;
  reviewCounts?: Uint32Array;
  /** The mean of each item's stars, or NaN, and the top of their scale. */
  ratings?: { means: Float32Array; outOf: number };
  /** Pairs, or larger groups, of rows that are all variants of one another. */
  variants?: Iterable<ArrayLike<number>>;
  /** What the reviews ask for. */
  tally?: SegmentTally;
  segmentRows?: Iterable<SegmentRow>;
  /** What the reviews talk of, given the words to pass over. Undefined where they say too little. */
  talk?(brandWords: ReadonlySet<string>): Talk | undefined;
  /** For each item in turn, the square roots of its reviews' shares by period. All 0 without dated reviews. */
  activity?: Float32Array;
}

export interface Talk {
  /** For each item in turn, a vector of length 1 or less. All 0 where its reviews say nothing. */
  vectors: Float32Array;
  words: readonly string[];
  /** For each item, the `words` that its reviewers use most beyond the market's habit, the most marked first. */
  favourites: Lists;
}

export type FeatureCells = BinaryCells | OrdinalCells | NumericCells | CategoricalCells | OpinionCells;

export interface BinaryCells {
  type: "binary";
  /** 1, or 0 for no and for an empty cell. */
  flags: Uint8Array;
}

export interface OrdinalCells {
  type: "ordinal";
  /** The position in `levels`, from 1. An empty cell is 0. */
  positions: Uint16Array;
}

export interface NumericCells {
  type: "numeric";
  /** An empty cell is NaN. */
  numbers: Float64Array;
  /** As the cells write it: "$", "EUR", "kg", "%". */
  unit?: string;
}

export interface CategoricalCells {
  type: "categorical";
  /** The distinct values, each by its one name. */
  values: readonly string[];
  /** Row r has the values `codes[starts[r]]` to `codes[starts[r + 1] - 1]`, in any order and each once. */
  starts: Uint32Array;
  codes: Uint32Array;
}

/** For each item, the reviews that mention the feature, and those of them that are positive on it. */
export interface OpinionCells {
  type: "opinion";
  mentions: Uint32Array;
  positive: Uint32Array;
}

export interface SegmentRow {
  /** As written: `parking + amenities=pool + price<=120`. */
  needs: string;
  customers: number;
  place?: Place;
}

/** In `where`, this is the count of an item's reviews and no column. */
export const REVIEW_COUNT = "reviews";

/** The columns of the items file that are read beside the features, and in which forms. */
export function ruleColumns(definition: MarketDefinition): { name: string; text: boolean; numbers: boolean }[] {
  const { scope = {}, portfolio = {}, items, closest } = definition;
  const conditions = (scope.where ?? [])
    .flatMap((written) => parseCondition(written) ?? [])
    .filter(({ name }) => name !== REVIEW_COUNT);
  const compared = (ordering: boolean) =>
    conditions.filter(({ operator }) => isOrdering(operator) === ordering).map(({ name }) => name);
  const text = [...(scope.same ?? []), ...(scope.different ?? []), ...Object.keys(portfolio), ...compared(false)];
  const place = scope.near ? [scope.near.lat, scope.near.lon] : [];
  const numbers = [...Object.keys(scope.within ?? {}), ...place, ...compared(true)];
  if (items?.brand) text.push(items.brand);
  numbers.push(
    ...Object.values(placeColumns(definition) ?? {}),
    ...(closest?.fame?.column ? [closest.fame.column] : []),
  );
  return [...new Set([...text, ...numbers])].map((name) => ({
    name,
    text: text.includes(name),
    numbers: numbers.includes(name),
  }));
}
