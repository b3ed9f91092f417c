import { InputError } from "../../../core/errors.ts";
import { quoted } from "../../../core/wording.ts";
import { spreadOf } from "../columns/numbers.ts";
import { featureNamed } from "../features/feature.ts";
import type { ScalarFeature } from "../features/scalar.ts";
import { type Market, rowOf } from "../market.ts";
import type { Against, Portfolio } from "../schemas/answers.ts";
import { ownedRows } from "../scope/scope.ts";
import { commonRivals } from "./common-rivals.ts";
import type { ClosestOptions } from "./improvements.ts";
import { likeForLike } from "./like-for-like.ts";
import { type PageOptions, takePage } from "./pages.ts";
import { closeRanking, competitorOf, itemAt, rank } from "./ranking.ts";

export interface PortfolioQuestion extends Omit<ClosestOptions, "exclude">, PageOptions {
  /** Ids, in place of the market file's portfolio. */
  items?: string[];
  missing?: "refuse" | "skip";
  /** The numeric feature to compare. Unless given, the one that looks most like a price. */
  feature?: string;
  /** The ids of the items that are not rivals of one item. */
  excludeFor?(id: string): readonly string[];
}

type Entry = Portfolio["items"][number];

export const portfolioIds = ({ portfolio, items }: Market): string[] => Array.from(portfolio, (row) => items.id(row));

/** Unless one is named, the number that looks most like a price. */
export function comparedFeature({ features }: Market, name?: string): ScalarFeature | undefined {
  const numeric = features.filter((feature): feature is ScalarFeature => feature.definition.type === "numeric");
  if (name === undefined) {
    return (
      numeric.find((feature) => feature.name.toLowerCase() === "price") ??
      numeric.find((feature) => /price|cost/i.test(feature.name) || /\p{Sc}/u.test(feature.unit ?? "")) ??
      numeric.find((feature) => feature.direction < 0)
    );
  }
  const named = numeric.find((feature) => feature === featureNamed(features, name));
  if (!named) throw new InputError(`${quoted(featureNamed(features, name).name)} is not a numeric feature.`);
  return named;
}

function compareValue(feature: ScalarFeature, row: number, rivals: number[]): Against {
  const own = feature.cell(row);
  const known = Float64Array.from(rivals, (rival) => feature.cell(rival)).filter((cell) => !Number.isNaN(cell));
  if (known.length === 0) return {};
  known.sort();
  const rivalValues = spreadOf(known.length, (at) => known[at]);
  if (Number.isNaN(own)) return { rivalValues };
  const { lowerQuartile, median, upperQuartile } = rivalValues;
  return {
    rivalValues,
    ...(median !== 0 && { againstMedian: (own - median) / Math.abs(median) }),
    position: own < lowerQuartile ? "below" : own > upperQuartile ? "above" : "within",
  };
}

function listedRows(market: Market, ids: string[] = []): Set<number> {
  const rows = new Set(ids.length > 0 ? ids.map((id) => rowOf(market, id)) : market.portfolio);
  if (rows.size > 0) return rows;
  throw new InputError(
    market.definition.portfolio
      ? "No item matches `portfolio` in the market file. Correct it, or name the items."
      : "The market file has no `portfolio`. Add one, or name the items.",
  );
}

/** A user's own items in one table, each against its closest rivals outside the portfolio. */
export function portfolio(market: Market, question: PortfolioQuestion = {}): Portfolio {
  const missing =
    question.missing === "skip" ? question.items?.filter((id) => market.items.rowOf(id) === undefined) : undefined;
  const present = question.items?.filter((id) => !missing?.includes(id));
  const own = missing?.length && !present?.length ? new Set<number>() : listedRows(market, present);
  const ownRows = new Set([...own, ...ownedRows(market, question.own)]);
  const feature = comparedFeature(market, question.feature);
  const by = question.by ?? closeRanking(market);
  const { entries, next } = takePage(own, question);
  const items = entries.map((row): Entry => {
    const id = market.items.id(row);
    const options = { ...question, by, exclude: question.excludeFor?.(id), ownRows };
    const ranked = rank(market, { row }, options);
    const { competitors, served } = ranked;
    const rivalRows = competitors.map(({ item }) => item);
    return {
      item: itemAt(market, row, served?.index),
      rivals: competitors.map((found, at) => competitorOf(market, ranked, found, { explained: at === 0 })),
      ...(feature && {
        value: feature.describe(feature.cell(row)),
        ...compareValue(feature, row, rivalRows),
        likeForLike: compareValue(feature, row, likeForLike(market, row, feature, ranked)),
      }),
    };
  });
  return {
    by,
    total: own.size,
    missing,
    ...(feature && { feature: { name: feature.name, unit: feature.unit } }),
    items,
    commonRivals: commonRivals(items),
    approximate: market.approximate,
    next,
  };
}
