import { InputError } from "../../../core/errors.ts";
import { whole } from "../../../core/wording.ts";
import { MAX_K } from "../../limits.ts";
import { brandOf } from "../catalogue.ts";
import type { ClosenessTo } from "../closest/closeness.ts";
import { SharedCustomers } from "../closest/factors/needs.ts";
import { placeOf } from "../closest/factors/place.ts";
import { type ClosestQuery, searchClosest } from "../closest/search.ts";
import type { ScalarFeature } from "../features/scalar.ts";
import type { Market } from "../market.ts";
import { estimatesOf, type ItemProfile, subjectOf } from "../profile.ts";
import type { CloseRanking, Competitor, Competitors, Measures, RankingName } from "../schemas/answers.ts";
import type { Item } from "../schemas/items.ts";
import type { Rule } from "../scope/rules.ts";
import { Scope, type ScopeOptions } from "../scope/scope.ts";
import { headToHead } from "../search/algorithms/shortlist.ts";
import type { Algorithm, SearchIndex, Subject } from "../search/types.ts";
import { type Audience, audienceOf } from "./audience.ts";

export interface RankingOptions extends ScopeOptions {
  /** 10 unless given. */
  k?: number;
  /** Unless given, the market's default. */
  by?: RankingName;
  algorithm?: Algorithm;
  /** Count only the customers who need all of these. */
  needs?: string[];
}

export interface Found {
  item: number;
  closeness?: number;
  overlap?: number;
}

/** The customers that a question counts, and the item as their needs see it. */
export interface Served extends Audience {
  target: Subject;
  reach: number;
}

export interface Ranked {
  by: RankingName;
  k: number;
  scope: Scope;
  competitors: Found[];
  /** Absent in a market without segments. */
  served?: Served;
  /** Present for `closest`. */
  closeness?: ClosenessTo;
  stats: Competitors["stats"];
}

/** `closest` where the market file has that section or nothing else can answer, and otherwise the paper's overlap. */
export const defaultRanking = ({ definition, hasClosest, hasSegments }: Market): RankingName =>
  (definition.closest && hasClosest) || !hasSegments ? "closest" : "overlap";

export const rankingsOf = ({ hasClosest, hasSegments }: Market): RankingName[] => [
  ...(hasClosest ? ["closest" as const] : []),
  ...(hasSegments ? (["overlap", "head-to-head"] as const) : []),
];

/** The market's best answer to "who am I really up against?". */
export const closeRanking = ({ hasClosest }: Market): CloseRanking => (hasClosest ? "closest" : "head-to-head");

export function servedBy(market: Market, profile: ItemProfile, needs: readonly string[] = []): Served | undefined {
  if (!market.hasSegments && needs.length === 0) return undefined;
  const audience = audienceOf(market, needs);
  const target = subjectOf(market, profile);
  return { ...audience, target, reach: audience.index.reach(target) };
}

export function sharedCustomers(market: Market, profile: ItemProfile, { index, target }: Served): SharedCustomers {
  const scalars = market.features.filter((feature): feature is ScalarFeature => !feature.isSet);
  return new SharedCustomers(index, target, scalars, estimatesOf(market, profile));
}

/** The closest rivals in a scope. With the market file's scope on, variants take one place. */
export function closestIn(
  { items, closeness }: Market,
  to: ClosenessTo,
  {
    scope,
    own,
    test,
    ...query
  }: { scope: Scope; own?: number; test?: (row: number) => boolean } & Pick<ClosestQuery, "k" | "least">,
  algorithm?: Algorithm,
) {
  const { admit, candidates = algorithm === "naive" ? items.rowsById : undefined } = scope.filter();
  return searchClosest(closeness.layout, to, {
    ...query,
    candidates,
    admit: (row) => row !== own && admit?.(row) !== false && test?.(row) !== false,
    idRanks: items.idRanks,
    families: scope.isOn ? items.families?.of : undefined,
  });
}

/** Closeness is above 0 for everybody, so those who can serve none of the chosen customers need a rule. */
const servingRule = ({ index }: Served): Rule => ({
  about: { kind: "where", text: "can serve these customers" },
  admits: (row) => index.reach(row) > 0,
});

function rankByCloseness(market: Market, profile: ItemProfile, k: number, options: RankingOptions): Ranked {
  const served = servedBy(market, profile, options.needs);
  const scope = new Scope(market, profile, options, "closest", served?.among ? [servingRule(served)] : []);
  const { closeness: factors } = market;
  const started = performance.now();
  const customers = served && sharedCustomers(market, profile, served);
  const closeness = factors.to(profile, customers);
  const { found, scored } = closestIn(market, closeness, { k, scope, own: profile.row }, options.algorithm);
  const searchMs = performance.now() - started;
  customers?.prepare(found.map(({ item }) => item));
  return {
    by: "closest",
    k,
    scope,
    served,
    closeness,
    competitors: customers ? found.map((rival) => ({ ...rival, overlap: customers.overlap(rival.item) })) : found,
    stats: {
      algorithm: options.algorithm === "naive" ? "naive" : "tree",
      searchMs,
      scored,
      prePruned: market.items.count - scored,
      postPruned: 0,
    },
  };
}

/** The one way from a question to a search. */
export function rank(market: Market, profile: ItemProfile, options: RankingOptions): Ranked {
  const { k = 10, algorithm = "cminer++", by = defaultRanking(market) } = options;
  if (!Number.isInteger(k) || k < 1 || k > MAX_K)
    throw new InputError(`k is a whole number from 1 to ${whole(MAX_K)}.`);
  if (by === "closest") return rankByCloseness(market, profile, k, options);
  const audience = audienceOf(market, options.needs);
  const scope = new Scope(market, profile, options, by);
  const target = subjectOf(market, profile);
  const started = performance.now();
  const { competitors, reach, counters } = audience.index.search({
    target,
    k,
    by: by === "overlap" ? by : "headToHead",
    algorithm,
    leaveOut: profile.row,
    ...scope.filter(),
  });
  const { scored, prePruned, postPruned } = counters;
  const stats = { algorithm, searchMs: performance.now() - started, scored, prePruned, postPruned };
  return { by, k, scope, competitors, served: { ...audience, target, reach }, stats };
}

export const ratio = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);

export function measuresOf(overlap: number, reach: number, rivalReach: number): Measures {
  return { overlap, contested: ratio(overlap, reach), headToHead: headToHead(overlap, reach, rivalReach) };
}

/** Its reach is among the customers of `index`, which are all of them unless given. */
export function itemAt(market: Market, row: number, index?: SearchIndex): Item {
  const { items } = market;
  const [url, brand, place] = [items.url(row), brandOf(market, row), placeOf(market, { row })];
  return {
    id: items.id(row),
    name: items.name(row),
    ...(url && { url }),
    ...(brand && { brand }),
    ...(place && { place }),
    reviews: items.reviews(row),
    ...items.stars(row),
    ...(market.hasSegments && { reach: (index ?? market.index).reach(row) }),
    estimates: estimatesOf(market, { row }),
  };
}

/** The figures of one place in a list, without words. */
export function figuresOf({ served, closeness: to }: Ranked, { item, overlap = 0, closeness }: Found) {
  return {
    ...(served && measuresOf(overlap, served.reach, served.index.reach(item))),
    ...(to && closeness !== undefined && { closeness, alike: to.alike(closeness) }),
  };
}

export function competitorOf(market: Market, ranked: Ranked, found: Found, { explained = true } = {}): Competitor {
  return Object.assign(
    itemAt(market, found.item, ranked.served?.index),
    figuresOf(ranked, found),
    explained && ranked.closeness?.explain(found.item),
  );
}
