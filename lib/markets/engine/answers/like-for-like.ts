import type { ScalarFeature } from "../features/scalar.ts";
import type { Market } from "../market.ts";
import { measuresOf, type Ranked } from "./ranking.ts";
import { affordableSample } from "./standing.ts";

/** Items times segments, for each item of a portfolio. */
const MOST_COVERAGES = 2_500_000;

/**
 * The k items in scope, and any that tie with them, that are closest on everything but one feature, among those with a value for it. An item's
 * closest rivals are close partly because their prices are, so they alone would tell everybody that their price is right.
 */
export function likeForLike(
  market: Market,
  row: number,
  feature: ScalarFeature,
  { index, scope, k }: Ranked,
): number[] {
  const isSetAside = market.needs.map((need) => market.features[need.feature] === feature);
  const without = (item: number) => index.values(item).map((value, need) => (isSetAside[need] ? 1 : value));
  const own = without(row);
  const reach = index.reach(own);
  const known = scope.rows().filter((rival) => !Number.isNaN(feature.cell(rival)));
  return affordableSample(known.length, MOST_COVERAGES / index.segmentCount)
    .map((at) => {
      const theirs = without(known[at]);
      return { rival: known[at], ...measuresOf(index.overlap(own, theirs), reach, index.reach(theirs)) };
    })
    .filter(({ overlap }) => overlap > 0)
    .sort((a, b) => b.headToHead - a.headToHead)
    .filter(({ headToHead }, at, all) => at < k || headToHead === all[k - 1].headToHead)
    .map(({ rival }) => rival);
}
