import { InputError } from "../../../core/errors.ts";
import { MAX_K } from "../../limits.ts";
import { formatNumber } from "../format.ts";
import type { Market } from "../market.ts";
import { estimatesOf, type Profile, subjectOf } from "../profile.ts";
import type { Competitor, Measures, RankingName } from "../schemas/answers.ts";
import type { Item } from "../schemas/items.ts";
import { Scope, type ScopeOptions } from "../scope/scope.ts";
import { headToHead } from "../search/ranking.ts";
import type { Algorithm, Competitor as Found, SearchResult, Subject } from "../search/types.ts";
import { type Audience, audienceOf } from "./audience.ts";

export interface RankingOptions extends ScopeOptions {
  /** 10 unless given. */
  k?: number;
  by?: RankingName;
  algorithm?: Algorithm;
  /** Count only the customers who need all of these. */
  needs?: string[];
}

export interface Ranked extends SearchResult, Audience {
  k: number;
  target: Subject;
  scope: Scope;
  searchMs: number;
}

/** The one way from a question to the search. */
export function rank(market: Market, profile: Profile, options: RankingOptions): Ranked {
  const { k = 10, algorithm } = options;
  if (!Number.isInteger(k) || k < 1 || k > MAX_K) {
    throw new InputError(`k is a whole number from 1 to ${formatNumber(MAX_K)}.`);
  }
  const audience = audienceOf(market, options.needs);
  const scope = new Scope(market, profile, options);
  const target = subjectOf(market, profile);
  const by = options.by === "head-to-head" ? "headToHead" : "overlap";
  const started = performance.now();
  const result = audience.index.search({ target, k, by, algorithm, leaveOut: profile.row, ...scope.filter() });
  return { ...result, ...audience, k, target, scope, searchMs: performance.now() - started };
}

export const ratio = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);

export function measuresOf(overlap: number, reach: number, rivalReach: number): Measures {
  return { overlap, contested: ratio(overlap, reach), headToHead: headToHead(overlap, reach, rivalReach) };
}

export function itemAt(market: Market, row: number, reach: number = market.index.reach(row)): Item {
  const { items } = market;
  const url = items.url(row);
  return {
    id: items.id(row),
    name: items.name(row),
    ...(url && { url }),
    reviews: items.reviews(row),
    ...items.stars(row),
    reach,
    estimates: estimatesOf(market, { row }),
  };
}

export function competitorOf(market: Market, found: Found, ownReach: number): Competitor {
  return Object.assign(itemAt(market, found.item, found.reach), measuresOf(found.overlap, ownReach, found.reach));
}
