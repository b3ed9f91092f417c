import { InputError } from "../../../core/errors.ts";
import { type Feature, hasDirection } from "../features/feature.ts";
import { type Market, rowOf } from "../market.ts";
import { featureValue } from "../profile.ts";
import type { Versus } from "../schemas/answers.ts";
import { Scope, type ScopeOptions } from "../scope/scope.ts";
import type { SearchIndex } from "../search/types.ts";
import { featureSharesIn, needNames } from "./audience.ts";
import { leadsOver } from "./leads.ts";
import { usualText, valueShares } from "./overview.ts";
import { closeRanking, itemAt, measuresOf, ratio, type Served, servedBy, sharedCustomers } from "./ranking.ts";
import { affordableSample, compareWithMarket } from "./standing.ts";

export interface VersusQuestion extends ScopeOptions {
  item: string;
  rival: string;
  needs?: string[];
  /** The most segments to list, 200 unless given. One more entry sums the rest. */
  segments?: number;
}

type FeatureComparison = Versus["features"][number];

const EXCLUSIVE_SEGMENTS = 10;

const largestFirst = (parts: Float64Array): number[] =>
  Array.from(parts.keys())
    .filter((segment) => parts[segment] > 0)
    .sort((a, b) => parts[b] - parts[a]);

function compareFeature(
  market: Market,
  feature: Feature,
  share: number,
  row: number,
  rivalRow: number,
): FeatureComparison {
  const [item, rival] = [featureValue({ row }, feature), featureValue({ row: rivalRow }, feature)];
  const both = { feature: feature.name, share, item, rival };
  if (!feature.isSet) {
    const ahead = item.score > rival.score ? "item" : "rival";
    const winner = item.score === rival.score ? "tie" : hasDirection(feature) ? ahead : "unknown";
    return { ...both, winner, usual: usualText(feature) };
  }
  const shares = valueShares(market, feature);
  const only = (has: number, lacks: number) => {
    const theirs = new Set(feature.cell(lacks));
    const own = feature.cell(has).filter((value) => !theirs.has(value));
    return own.sort((a, b) => (shares.get(b) ?? 0) - (shares.get(a) ?? 0));
  };
  const [onlyItem, onlyRival] = [only(row, rivalRow), only(rivalRow, row)];
  const winner = (["tie", "item", "rival", "mixed"] as const)[
    Math.sign(onlyItem.length) + 2 * Math.sign(onlyRival.length)
  ];
  return { ...both, winner, onlyItem, onlyRival };
}

/** What the two fight over, and whom only one of them can serve. */
function compareCustomers(market: Market, index: SearchIndex, row: number, rivalRow: number, mostSegments = 200) {
  const rivalReach = index.reach(rivalRow);
  const measures = measuresOf(index.overlap(row, rivalRow), index.reach(row), rivalReach);
  const comparison = compareWithMarket(index, row, row);

  const parts = index.overlapParts(row, rivalRow);
  const fought = largestFirst(parts);
  const rest = fought.splice(mostSegments);
  const partOf = (segments: number[]) => ({
    share: segments.reduce((sum, segment) => sum + index.segment(segment).share, 0),
    overlap: segments.reduce((sum, segment) => sum + parts[segment], 0),
  });
  const exclusive = (of: number, other: number) => {
    const own = index.overlapParts(of, of).map((part, segment) => part - parts[segment]);
    const largest = largestFirst(own).slice(0, EXCLUSIVE_SEGMENTS);
    return {
      share: Math.max(0, index.reach(of) - measures.overlap),
      segments: largest.map((segment) => ({ needs: needNames(market, segment), share: own[segment] })),
      leads: leadsOver(market, own, of, other).slice(0, EXCLUSIVE_SEGMENTS),
    };
  };

  return {
    ...measures,
    rivalContested: ratio(measures.overlap, rivalReach),
    closerThan: comparison.place(measures).closerThan,
    standing: comparison.standing,
    segments: [
      ...fought.map((segment) => ({ needs: needNames(market, segment), ...partOf([segment]) })),
      ...(rest.length > 0 ? [{ needs: [], ...partOf(rest), others: rest.length }] : []),
    ],
    only: { item: exclusive(row, rivalRow), rival: exclusive(rivalRow, row) },
  };
}

function compareFactors(market: Market, served: Served | undefined, row: number, rivalRow: number) {
  const customers = served && sharedCustomers(market, { row }, served);
  const closeness = market.closeness.to({ row }, customers);
  const explained = closeness.explain(rivalRow);
  const others = affordableSample(market.items.count, 0).filter((other) => other !== row && other !== rivalRow);
  customers?.prepare(others);
  const below = others.filter((other) => closeness.of(other) < explained.closeness);
  return { ...explained, ...(others.length > 0 && { closenessAbove: below.length / others.length }) };
}

/** Why two items compete. The review sentences are not in the index: the API adds them. */
export function versus(market: Market, question: VersusQuestion): Versus {
  const [row, rivalRow] = [rowOf(market, question.item), rowOf(market, question.rival)];
  if (row === rivalRow) throw new InputError("An item does not compete with itself. Name another as the rival.");
  const served = servedBy(market, { row }, question.needs);
  const featureShares = served?.among ? featureSharesIn(market, served.index) : market.featureShares;
  return {
    item: itemAt(market, row, served?.index),
    rival: itemAt(market, rivalRow, served?.index),
    ...(market.hasClosest && compareFactors(market, served, row, rivalRow)),
    ...(served ? compareCustomers(market, served.index, row, rivalRow, question.segments) : { segments: [] }),
    outOfScope: new Scope(market, { row }, question, closeRanking(market)).against(rivalRow),
    ...(served?.among && { among: served.among }),
    features: market.features
      .map((feature, at) => compareFeature(market, feature, featureShares[at], row, rivalRow))
      .sort((a, b) => b.share - a.share),
    approximate: market.approximate,
  };
}
