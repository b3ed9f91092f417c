import { type Feature, hasDirection } from "../features/feature.ts";
import type { ScalarFeature } from "../features/scalar.ts";
import type { SetFeature } from "../features/set.ts";
import { type Market, NO_SEGMENTS, rowOf } from "../market.ts";
import { featureValue, type ItemProfile, subjectOf } from "../profile.ts";
import type { CloseRanking, Improvements } from "../schemas/answers.ts";
import { explain } from "./competitors.ts";
import { valueShares } from "./overview.ts";
import { closeRanking, competitorOf, itemAt, type RankingOptions, rank } from "./ranking.ts";

export interface ClosestOptions extends Omit<RankingOptions, "algorithm"> {
  /** `closest` unless given, wherever the market has it. */
  by?: CloseRanking;
}

interface Suggestion {
  feature: Feature;
  profile: ItemProfile;
  rivalsWithIt: number;
  add?: string;
}

/** Every item has some cleanliness, whether or not a review says so: a few rivals that were judged set a target. */
const ENOUGH_OPINIONS = 3;

/** Below this share of customers, a mention is as likely a stray word as a wish. */
const ASKED_FOR = 0.002;

/** A smaller part of an item's reach is not worth an owner's time. */
const LEAST_GAIN = 0.002;

const isMost = (count: number, rivals: number[]): boolean => count > rivals.length / 2;

function scalarSuggestions(feature: ScalarFeature, row: number, rivals: number[]): Suggestion[] {
  const { direction } = feature;
  const known = rivals.map((rival) => feature.cell(rival)).filter((cell) => !Number.isNaN(cell));
  const held = feature.definition.type === "binary" ? known.filter((cell) => cell === 1) : known;
  const isEnough = feature.definition.type === "opinion" && held.length >= ENOUGH_OPINIONS;
  if (!isEnough && !isMost(held.length, rivals)) return [];
  // By nearest rank, so that the target is a value that a rival really has, and never 2.5 bedrooms.
  const target = held.sort((a, b) => direction * (a - b))[Math.ceil(held.length * 0.75) - 1];
  const rivalsWithIt = held.filter((cell) => direction * (cell - target) >= 0).length;
  const own = feature.cell(row);
  if (direction * (target - (Number.isNaN(own) ? feature.estimate : own)) <= 0) return [];
  return [{ feature, rivalsWithIt, profile: { row, numbers: new Map([[feature.column, target]]) } }];
}

function setSuggestions(feature: SetFeature, row: number, rivals: number[]): Suggestion[] {
  const own = feature.cell(row);
  const holders = new Map<string, number>();
  for (const value of rivals.flatMap((rival) => feature.cell(rival))) holders.set(value, (holders.get(value) ?? 0) + 1);
  return [...holders]
    .filter(([value, count]) => isMost(count, rivals) && !own.includes(value))
    .map(([add, rivalsWithIt]) => {
      const values = feature.single ? [add] : [add, ...own];
      return { feature, add, rivalsWithIt, profile: { row, sets: new Map([[feature, values]]) } };
    });
}

/**
 * Customers are taken to need an item's kind, or a list as a whole, without having asked for any one value of it.
 * Adding a value then gains reach on paper, and is no advice: "offer salt".
 */
function isAskedFor(market: Market, { feature, add }: Suggestion): boolean {
  if (!feature.isSet) return market.featureShares[market.features.indexOf(feature)] >= ASKED_FOR;
  return !feature.definition.always && (valueShares(market, feature).get(add ?? "") ?? 0) >= ASKED_FOR;
}

/** Single changes that would match the upper quartile of an item's closest rivals, by the reach that each gains. */
export function improvements(market: Market, question: { item: string } & ClosestOptions): Improvements {
  const row = rowOf(market, question.item);
  const by = question.by ?? closeRanking(market);
  const ranked = rank(market, { row }, { ...question, by });
  const rivals = ranked.competitors.map(({ item }) => item);
  const { scope, notes } = explain(market, ranked);
  const answer = {
    by,
    item: itemAt(market, row, ranked.served?.index),
    rivals: ranked.competitors.map((found) => competitorOf(market, ranked, found)),
    scope,
    approximate: market.approximate,
  };
  if (!ranked.served) return { ...answer, improvements: [], notes: [NO_SEGMENTS, ...notes] };
  const { index, reach: today } = ranked.served;
  const suggestions = market.features
    .filter((feature) => !feature.definition.fixed && hasDirection(feature))
    .flatMap((one) => (one.isSet ? setSuggestions(one, row, rivals) : scalarSuggestions(one, row, rivals)))
    .filter((suggestion) => isAskedFor(market, suggestion));
  return {
    ...answer,
    improvements: suggestions
      .map(({ feature, profile, ...rest }) => {
        const reach = index.reach(subjectOf(market, profile));
        const gain = reach - today;
        return {
          feature: feature.name,
          ...rest,
          from: featureValue({ row }, feature),
          to: featureValue(profile, feature),
          reach,
          gain,
          relativeGain: today > 0 ? gain / today : null,
        };
      })
      // From 74/100 to 74/100 is no advice, though the next digit differs.
      .filter(({ gain, add, from, to }) => gain > 0 && (add !== undefined || from.text !== to.text))
      // What is only estimated may be better already.
      .filter(({ gain, from }) => gain >= LEAST_GAIN * today && !from.estimate)
      .sort((a, b) => b.gain - a.gain),
    notes,
  };
}
