import { placeOf } from "../closest/factors/place.ts";
import { type Market, rowOf } from "../market.ts";
import { estimatesOf, featureValue, type ItemProfile } from "../profile.ts";
import type { WhatIf } from "../schemas/answers.ts";
import type { Value } from "../schemas/items.ts";
import { type Change, changedProfile } from "./changes.ts";
import { type ListOptions, listCompetitors } from "./competitors.ts";
import { itemAt, type Ranked, rank } from "./ranking.ts";

export interface WhatIfQuestion extends ListOptions {
  /** The id of the item to change. Without it, the item is new. */
  item?: string;
  name?: string;
  /** By feature, or by a column of the scope. */
  values?: Record<string, Change>;
}

const fingerprint = ({ value, estimate }: Value): string =>
  JSON.stringify([estimate, Array.isArray(value) ? value.toSorted() : value]);

function changesOf(market: Market, profile: ItemProfile, today: Ranked, after: Ranked): WhatIf["changes"] {
  const ranksOf = ({ competitors }: Ranked) => new Map(competitors.map(({ item }, at) => [item, at + 1]));
  const notIn = (ranks: Map<number, number>, { competitors }: Ranked) =>
    competitors.filter(({ item }) => !ranks.has(item)).map(({ item }) => itemAt(market, item, after.served?.index));
  const ranksToday = ranksOf(today);
  return {
    values: market.features
      .map((feature) => ({
        feature: feature.name,
        from: featureValue({ row: profile.row }, feature),
        to: featureValue(profile, feature),
      }))
      .filter(({ from, to }) => fingerprint(from) !== fingerprint(to)),
    ...(today.served && after.served && { reach: { from: today.served.reach, to: after.served.reach } }),
    ranksToday: after.competitors.map(({ item }) => ranksToday.get(item) ?? null),
    entered: notIn(ranksToday, after),
    left: notIn(ranksOf(after), today),
  };
}

/** The competitors and reach of a new item, or of an existing one with other values. */
export function whatIf(market: Market, question: WhatIfQuestion): WhatIf {
  const row = question.item === undefined ? undefined : rowOf(market, question.item);
  const profile = { ...changedProfile(market, row, question.values ?? {}), name: question.name };
  const ranked = rank(market, profile, question);
  const identity =
    row === undefined ? { id: null, name: question.name ?? "New item", reviews: 0 } : itemAt(market, row);
  const item = {
    ...identity,
    place: placeOf(market, profile),
    reach: ranked.served?.reach,
    estimates: estimatesOf(market, profile),
  };
  const answer = listCompetitors(market, { profile, item, ranked }, question);
  if (row === undefined) return answer;
  return { ...answer, changes: changesOf(market, profile, rank(market, { row }, question), ranked) };
}
