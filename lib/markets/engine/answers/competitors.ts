import { counted, percent, spoken } from "../../../core/wording.ts";
import { MAX_EXPLAINED } from "../../limits.ts";
import { listAt } from "../columns/sections.ts";
import { formatNumber } from "../format.ts";
import { type Market, rowOf } from "../market.ts";
import { featureValues, type ItemProfile } from "../profile.ts";
import type { AppliedScope, Competitor, Competitors, Measures } from "../schemas/answers.ts";
import type { ScopeRule } from "../schemas/items.ts";
import { Scope } from "../scope/scope.ts";
import { competitorOf, itemAt, measuresOf, type Ranked, type RankingOptions, rank } from "./ranking.ts";
import { compareWithMarket } from "./standing.ts";

export interface ListOptions extends RankingOptions {
  /** `values` adds every item's values. `standing` adds figures against the whole market, and takes longer. */
  with?: ("values" | "standing")[];
}

const VARIANTS_NAMED = 20;

const inWords = ({ text, column }: ScopeRule): string => (column ? text.replace(column, () => spoken(column)) : text);

function shortListNotes({ rules, left = 0 }: AppliedScope, { by, k, competitors, served }: Ranked): string[] {
  if (by !== "closest" && served?.reach === 0) {
    return ["The item can serve none of these customers, so nothing competes with it for them."];
  }
  const cuts = rules.filter(({ cut }) => cut).map((rule) => `${inWords(rule)} cut ${formatNumber(rule.cut ?? 0)}`);
  const notes: string[] = [];
  if (left < k && cuts.length > 0) notes.push(`The scope leaves ${counted(left, "item")}: ${cuts.join("; ")}.`);
  else if (left < k) notes.push(`The market has ${counted(left, "other item")}.`);
  if (left > competitors.length) {
    const why = by === "closest" ? "that differ from a listed one only as variants" : "with no customer in common";
    notes.push(`Not listed: ${counted(left - competitors.length, "item")} ${why}.`);
  }
  return notes;
}

/** The scope as it applied, and what a reader should know about the list. */
export function explain(market: Market, ranked: Ranked, withCounts = false): Pick<Competitors, "scope" | "notes"> {
  const isShort = ranked.competitors.length < ranked.k;
  const scope = isShort || withCounts ? ranked.scope.count() : ranked.scope.describe();
  const notes = scope.rules
    .filter(({ skipped }) => skipped)
    .map((rule) => `The rule "${inWords(rule)}" was skipped: the item has no value for it.`);
  if (isShort) notes.push(...shortListNotes(scope, ranked));
  if (market.approximate) {
    const { segments, customers } = market.dropped;
    const share = percent(customers / (customers + market.customers));
    notes.push(`Approximate: ${counted(segments, "rare segment")}, with ${share} of customers, are left out.`);
  }
  return { scope, notes };
}

/** Given each listed row in turn, names an earlier one that it is a variant of. */
function variantFinder({ items }: Market): (row: number) => Pick<Competitor, "variantOf"> | undefined {
  const firstListed = new Map<number, string>();
  return (row) => {
    if (firstListed.has(row)) return { variantOf: firstListed.get(row) };
    for (const group of items.variants(row)) {
      for (const other of group) if (!firstListed.has(other)) firstListed.set(other, items.id(row));
    }
    return undefined;
  };
}

function foldedVariants({ items }: Market, { scope }: Ranked, row: number, own?: number): Pick<Competitor, "variants"> {
  const { families, idRanks } = items;
  if (!families || !scope.isOn) return {};
  const others = Array.from(listAt(families.members, families.of[row]))
    .filter((other) => other !== row && other !== own && scope.against(other).length === 0)
    .sort((a, b) => idRanks[a] - idRanks[b]);
  const named = others.slice(0, VARIANTS_NAMED).map((other) => ({ id: items.id(other), name: items.name(other) }));
  return others.length > 0 ? { variants: { count: others.length, items: named } } : {};
}

/** An answer, given how it shows the item that it is about. */
export function listCompetitors<Own extends object>(
  market: Market,
  { profile, item, ranked }: { profile: ItemProfile; item: Own; ranked: Ranked },
  options: ListOptions,
): Omit<Competitors, "item"> & { item: Own & Pick<Competitors["item"], "values"> } {
  const values = (of: ItemProfile) => options.with?.includes("values") && { values: featureValues(market, of) };
  const { by, served, stats } = ranked;
  const wantsStanding = options.with?.includes("standing");
  const comparison = wantsStanding && served ? compareWithMarket(served.index, served.target, profile.row) : undefined;
  const asVariant = variantFinder(market);
  return {
    by,
    item: { ...item, ...values(profile) },
    competitors: ranked.competitors.map((found, at) => {
      const competitor = competitorOf(market, ranked, found, { explained: at < MAX_EXPLAINED });
      return Object.assign(
        competitor,
        asVariant(found.item),
        by === "closest" && foldedVariants(market, ranked, found.item, profile.row),
        values({ row: found.item }),
        comparison?.place(competitor),
      );
    }),
    ...explain(market, ranked, wantsStanding),
    ...(served?.among && { among: served.among }),
    ...(comparison && { standing: comparison.standing }),
    approximate: market.approximate,
    stats,
  };
}

/** An item's top-k competitors. */
export function competitors(market: Market, question: { item: string } & ListOptions): Competitors {
  const row = rowOf(market, question.item);
  const ranked = rank(market, { row }, question);
  return listCompetitors(
    market,
    { profile: { row }, item: itemAt(market, row, ranked.served?.index), ranked },
    question,
  );
}

/** The three measures for one pair, and whether the market file's scope admits the rival. */
export function measures(market: Market, item: string, rival: string): Measures & { inScope: boolean } {
  const [row, rivalRow] = [rowOf(market, item), rowOf(market, rival)];
  const { index } = market;
  return {
    ...measuresOf(index.overlap(row, rivalRow), index.reach(row), index.reach(rivalRow)),
    inScope: new Scope(market, { row }, {}).against(rivalRow).length === 0,
  };
}
