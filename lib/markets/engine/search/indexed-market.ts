import type { DeferredRows } from "./algorithms/deferred-rows.ts";
import type { RowMarks } from "./algorithms/row-marks.ts";
import type { Prefilter } from "./bounds/prefilter.ts";
import type { Screen } from "./bounds/screen.ts";
import type { IndexArrays } from "./format.ts";
import type { ItemTable } from "./items.ts";
import type { Scorer } from "./scoring/scorer.ts";

/** An open index, as the algorithms see it. Under a focus, the rows are only roughly in order of reach. */
export interface IndexedMarket {
  itemCount: number;
  skylineSize: number;
  arrays: IndexArrays;
  table: ItemTable;
  scorer: Scorer;
  prefilter: Prefilter;
  /** Made by the first search that has many candidates. */
  screen?: Screen;
  /** The lowest and the highest reach in each stripe of the sketch. */
  lowestReaches: Float64Array;
  highestReaches: Float64Array;
  /** Working space, kept from one search to the next. */
  seen: RowMarks;
  inScope: RowMarks;
  deferred: DeferredRows;
}

/** The share of the market that is served in each segment, given what is covered of each need. */
export function segmentParts({ arrays, scorer }: IndexedMarket, covered: Float64Array): Float64Array {
  const { segmentStarts, segmentNeeds, shares } = arrays;
  return shares.map((share, segment) => {
    let product = share;
    for (let at = segmentStarts[segment]; at < segmentStarts[segment + 1]; at++) product *= covered[segmentNeeds[at]];
    return product / scorer.totalShare;
  });
}
