import { comparedFeatures } from "../closest/store.ts";
import type { ScalarFeature } from "../features/scalar.ts";
import type { Market } from "../market.ts";
import { closestIn, measuresOf, type Ranked } from "./ranking.ts";
import { affordableSample } from "./standing.ts";

/** Items times segments, for each item of a portfolio. */
const MOST_COVERAGES = 2_500_000;

/** With any that tie with the last of them. */
function byNeeds(market: Market, row: number, feature: ScalarFeature, { served, scope, k }: Ranked): number[] {
  const index = served?.index ?? market.index;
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

/** The factor that compares the feature is set aside, and so are the needs, of which it is one. */
function byCloseness(market: Market, row: number, feature: ScalarFeature, { scope, k, competitors }: Ranked): number[] {
  const { price, specs } = comparedFeatures(market);
  const setAside = feature === price ? "price" : specs.includes(feature) ? "specs" : undefined;
  const test = (rival: number) => !Number.isNaN(feature.cell(rival));
  const closeness = market.closeness.to({ row }, undefined, setAside);
  const known = competitors.map(({ item }) => item).filter(test);
  const least = known.length === k ? Math.min(...known.map(closeness.of)) : 0;
  return closestIn(market, closeness, { k, least, scope, own: row, test }).found.map(({ item }) => item);
}

/**
 * The k items in scope that are closest on everything but one feature, among those with a value for it. An item's
 * closest rivals are close partly because their prices are, so they alone would tell everybody that their price is right.
 */
export const likeForLike = (market: Market, row: number, feature: ScalarFeature, ranked: Ranked): number[] =>
  (ranked.by === "closest" ? byCloseness : byNeeds)(market, row, feature, ranked);
