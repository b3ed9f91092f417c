import { hasPlaces } from "../closest/factors/place.ts";
import { spreadOf } from "../columns/numbers.ts";
import { type Feature, hasDirection } from "../features/feature.ts";
import { lowerMedian, type ScalarFeature } from "../features/scalar.ts";
import type { SetFeature } from "../features/set.ts";
import { type Market, NO_CLOSEST, NO_SEGMENTS } from "../market.ts";
import type { FeatureInfo, Features, SegmentList } from "../schemas/items.ts";
import { rulesOf } from "../scope/rules.ts";
import { needNames, segmentsNeeding } from "./audience.ts";
import { type PageOptions, takePage } from "./pages.ts";
import { defaultRanking, rankingsOf } from "./ranking.ts";

const VALUES_LISTED = 200;
const NEEDS_LISTED = 50;

/** The market's median as text. A set of values has none. */
export function usualText(feature: Feature): string | undefined {
  return feature.isSet || feature.column.known === 0 ? undefined : feature.text(lowerMedian(feature.column));
}

/** The share of customers who ask for each value of a feature. */
export function valueShares({ needs, features }: Market, feature: SetFeature): Map<string, number> {
  const own = needs.filter((need) => features[need.feature] === feature);
  return new Map(own.flatMap(({ value, share }) => (value === undefined ? [] : [[value, share]])));
}

function scalarInfo(feature: ScalarFeature): Partial<FeatureInfo> {
  const { column, definition, levels, unit } = feature;
  if (definition.type === "binary") return { items: column.known - column.countBelow(1) };
  if (definition.type === "ordinal") return { levels };
  const spread = column.known > 0 ? spreadOf(column.known, (rank) => column.nth(rank)) : undefined;
  if (definition.type === "opinion" || !spread) return { spread, step: 0.01 };
  const sample = Array.from({ length: 101 }, (_, at) => column.nth(Math.floor(((column.known - 1) * at) / 100)));
  const span = spread.upperQuartile - spread.lowerQuartile || spread.max - spread.min || 1;
  const fine = Number(`1e${Math.floor(Math.log10(span / 10))}`);
  const coarse = [1, 0.5].find((step) => sample.every((value) => value % step === 0)) ?? 0;
  return { spread, unit, better: definition.better ?? "higher", step: Math.max(fine, coarse) };
}

function setInfo(market: Market, feature: SetFeature): Partial<FeatureInfo> {
  const shares = valueShares(market, feature);
  const { holders } = feature.sections;
  const common = Array.from(holders.keys()).sort((a, b) => holders[b] - holders[a]);
  const names = new Set([...shares.keys(), ...common.slice(0, VALUES_LISTED).map((code) => feature.values.at(code))]);
  const values = Array.from(names, (value) => ({
    value,
    items: holders[feature.values.find(value) ?? -1] ?? 0,
    share: shares.get(value) ?? 0,
  }));
  return {
    single: feature.single,
    valueCount: holders.length,
    values: values.sort((a, b) => b.share - a.share || b.items - a.items).slice(0, VALUES_LISTED),
  };
}

const estimatedCount = ({ items }: Market, feature: Feature): number =>
  feature.isSet ? 0 : items.count - feature.column.known;

/** A market's features with their units, ranges and levels, and what else a form for it needs. */
export function describeFeatures(market: Market): Features {
  return {
    rankings: rankingsOf(market),
    defaultRanking: defaultRanking(market),
    factors: market.hasClosest ? market.closeness.factors : [],
    notes: [...(market.hasClosest ? [] : [NO_CLOSEST]), ...(market.hasSegments ? [] : [NO_SEGMENTS])],
    hasPlaces: hasPlaces(market),
    items: market.items.count,
    segments: market.segmentCustomers.length,
    customers: market.customers,
    approximate: market.approximate,
    features: market.features.map((feature, at) => ({
      name: feature.name,
      label: feature.label,
      type: feature.definition.type,
      always: feature.definition.always ?? false,
      fixed: feature.definition.fixed ?? false,
      weight: feature.definition.weight ?? 1,
      share: market.featureShares[at],
      estimated: estimatedCount(market, feature),
      usual: usualText(feature),
      ...(feature.isSet ? setInfo(market, feature) : scalarInfo(feature)),
    })),
    scope: rulesOf(market, {}, market.definition.scope ?? {}).map(({ about }) => about),
    columns: market.columns.map(({ name }) => name),
    portfolio: market.portfolio.length,
    hasUrls: market.items.hasUrls,
  };
}

/** What customers ask for: the segments, the largest first. */
export function listSegments(market: Market, options: { needs?: string[] } & PageOptions = {}): SegmentList {
  if (!market.hasSegments && !options.needs?.length) {
    return { approximate: false, total: 0, share: 0, needs: [], segments: [] };
  }
  const { segmentCustomers, customers, index } = market;
  const { mask } = segmentsNeeding(market, options.needs ?? []);
  const chosen = Array.from(mask.keys()).filter((segment) => mask[segment]);
  const demand = market.needs.map(({ name }) => ({ need: name, customers: 0 }));
  for (const segment of chosen) {
    for (const need of index.segment(segment).needs) demand[need].customers += segmentCustomers[segment];
  }
  const total = chosen.reduce((sum, segment) => sum + segmentCustomers[segment], 0);
  const { entries, next } = takePage(chosen, options);
  return {
    approximate: market.approximate,
    total: chosen.length,
    share: total / customers,
    needs: demand
      .filter((need) => need.customers > 0)
      .sort((a, b) => b.customers - a.customers)
      .slice(0, NEEDS_LISTED)
      .map((entry) => ({ need: entry.need, share: entry.customers / total })),
    segments: entries.map((segment) => ({
      needs: needNames(market, segment),
      share: segmentCustomers[segment] / customers,
      customers: segmentCustomers[segment],
    })),
    next,
  };
}

export interface MarketFacts {
  items: number;
  segments: number;
  /** With those of the segments that were dropped. */
  customers: number;
  features: Pick<FeatureInfo, "name" | "type" | "share" | "estimated">[];
  topNeeds: SegmentList["needs"];
  topSegments: { needs: string[]; share: number }[];
  layerSizes: readonly number[];
  /** Features that no segment needs: they count for nothing. */
  unneededFeatures: string[];
  /** Needs that no item can serve, those most asked for first. */
  unmetNeeds: string[];
  dropped: Market["dropped"];
}

/** What a market's report says of its index. */
export function marketFacts(market: Market): MarketFacts {
  const { needs, segments } = listSegments(market, { limit: 20 });
  const features = market.features.map((feature, at) => ({
    name: feature.name,
    type: feature.definition.type,
    share: market.featureShares[at],
    estimated: estimatedCount(market, feature),
  }));
  const unmet = market.needs.filter((need) => need.unmet).sort((a, b) => b.share - a.share);
  return {
    items: market.items.count,
    segments: market.segmentCustomers.length,
    customers: market.customers + market.dropped.customers,
    features,
    topNeeds: needs,
    topSegments: segments.map((segment) => ({ needs: segment.needs, share: segment.share })),
    layerSizes: market.hasSegments ? market.index.layerSizes : [],
    unneededFeatures: features
      .filter(({ share }, at) => market.hasSegments && share === 0 && hasDirection(market.features[at]))
      .map(({ name }) => name),
    unmetNeeds: unmet.map(({ name }) => name),
    dropped: market.dropped,
  };
}
