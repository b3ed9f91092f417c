import { InputError } from "../../../core/errors.ts";
import { didYouMean } from "../../../core/suggest.ts";
import { quoted } from "../../../core/wording.ts";
import { parseCondition } from "../../market-file/conditions.ts";
import { cellKey } from "../columns/strings.ts";
import { findNamed } from "../features/feature.ts";
import { valueNamer } from "../features/synonyms.ts";
import type { Market } from "../market.ts";
import type { Competitors } from "../schemas/answers.ts";
import type { SearchIndex } from "../search/types.ts";
import { parseNeed, splitNeeds } from "../segments/needs.ts";

/** The customers that a question counts: all of them, or those who need given things. */
export interface Audience {
  index: SearchIndex;
  among?: Competitors["among"];
}

/** A feature's name stands for all its needs. A value needs no feature before it: `parking` finds `amenities=parking`. */
function needsMeant(market: Market, written: string): { name: string; positions: Set<number> } {
  const { needs, features } = market;
  const nameValue = valueNamer(market.definition);
  const positionsWhere = (test: (need: Market["needs"][number]) => boolean) =>
    new Set(needs.flatMap((need, position) => (test(need) ? position : [])));
  const feature = findNamed(features, written);
  if (feature) return { name: feature.name, positions: positionsWhere((need) => features[need.feature] === feature) };
  if (parseCondition(written)) {
    const { name } = parseNeed(features, written, nameValue);
    return { name, positions: positionsWhere((need) => need.name === name) };
  }
  const positions = positionsWhere(
    ({ feature: at, value }) =>
      value !== undefined && [written, nameValue(features[at].name, written)].map(cellKey).includes(cellKey(value)),
  );
  return { name: positions.size === 1 ? needs[[...positions][0]].name : written, positions };
}

/** 1 for each segment that has all of these needs, and 0 for the others. */
export function segmentsNeeding(market: Market, written: readonly string[]): { names: string[]; mask: Uint8Array } {
  const meant = written.flatMap((text) => splitNeeds(market.features, text)).map((text) => needsMeant(market, text));
  const unasked = meant.find(({ positions }) => positions.size === 0);
  if (unasked) {
    const known = market.needs.map(({ name, value }) => (unasked.name.includes("=") ? name : (value ?? name)));
    throw new InputError(`No customer asks for ${quoted(unasked.name)}.${didYouMean(unasked.name, known)}`);
  }
  const mask = new Uint8Array(market.index.segmentCount).map((_, segment) => {
    const { needs } = market.index.segment(segment);
    return Number(meant.every(({ positions }) => needs.some((need) => positions.has(need))));
  });
  return { names: [...new Set(meant.map(({ name }) => name))], mask };
}

/** Focusing works out every item's reach anew, and a user asks several things of one audience in a row. */
const latestAudiences = new WeakMap<Market, { key: string; audience: Audience }>();

export function audienceOf(market: Market, needs: readonly string[] = []): Audience {
  const { index } = market;
  if (needs.length === 0) return { index };
  const key = JSON.stringify(needs);
  const latest = latestAudiences.get(market);
  if (latest?.key === key) return latest.audience;

  const { names, mask } = segmentsNeeding(market, needs);
  const customers = market.segmentCustomers.reduce((sum, count, segment) => sum + count * mask[segment], 0);
  if (customers === 0) throw new InputError(`No customer asks for all of ${names.map(quoted).join(" and ")} at once.`);
  const audience = { index: index.focus(mask), among: { needs: names, share: customers / market.customers } };
  latestAudiences.set(market, { key, audience });
  return audience;
}

/** For each feature, the share of an audience that needs it in some form. */
export function featureSharesIn({ features, needs }: Market, index: SearchIndex): number[] {
  const shares = features.map(() => 0);
  for (let at = 0; at < index.segmentCount; at++) {
    const segment = index.segment(at);
    for (const feature of new Set(segment.needs.map((need) => needs[need].feature))) shares[feature] += segment.share;
  }
  return shares.map((share) => Math.min(1, share));
}

export const needNames = ({ needs, index }: Market, segment: number): string[] =>
  index.segment(segment).needs.map((need) => needs[need].name);
