import { capital } from "../../../core/wording.ts";
import type { Cell } from "../../../core/xlsx-writer.ts";
import { brandOf } from "../catalogue.ts";
import { featureNamed } from "../features/feature.ts";
import type { Market } from "../market.ts";
import { estimatesOf } from "../profile.ts";
import type { Explained, Measures, RankingName } from "../schemas/answers.ts";
import { comparedFeature } from "./portfolio.ts";
import { defaultRanking } from "./ranking.ts";

/** One line of an item's top-k. */
export interface ExportEntry extends Partial<Measures>, Partial<Omit<Explained, "likeness">> {
  row: number;
  rank: number;
  rivalRow: number;
}

/** A column without a label is for programs alone. */
type ExportColumn = [name: string, label: string | false | undefined, cell: (entry: ExportEntry) => Cell];

/** An export's headings and cells. Programs get every column unrounded, and people those that the market can fill. */
export function exportColumns(market: Market, options: { by?: RankingName; headings?: "names" | "labels" }) {
  const { items, definition, hasSegments, approximate } = market;
  const isForPeople = options.headings === "labels";
  const price = comparedFeature(market);
  const share = (part?: number): Cell => (isForPeople && part !== undefined ? { share: part } : part);
  const amount = (value = Number.NaN): Cell =>
    Number.isNaN(value) ? null : isForPeople ? Number(value.toFixed(2)) : value;
  const estimates = (row: number) =>
    isForPeople
      ? estimatesOf(market, { row })
          .map((name) => featureNamed(market.features, name).label)
          .join(", ")
      : estimatesOf(market, { row }).join(" + ");
  const pair = (name: string, label: string | false | undefined, cell: (row: number) => Cell): ExportColumn[] => [
    [`item_${name}`, label && capital(label), ({ row }) => cell(row)],
    [`rival_${name}`, label && `Rival's ${label}`, ({ rivalRow }) => cell(rivalRow)],
  ];
  const closest: ExportColumn[] = [
    ["alike", "Alike", ({ alike }) => share(alike)],
    ["why", "Why", ({ why = "" }) => (isForPeople ? capital(why) : why)],
    ["closeness", false, ({ closeness }) => closeness],
  ];
  const all: ExportColumn[] = [
    ["item_id", "Id", ({ row }) => items.id(row)],
    ["item_name", "Name", ({ row }) => items.name(row)],
    ["rank", "Rank", ({ rank }) => rank],
    ["rival_id", "Rival's id", ({ rivalRow }) => items.id(rivalRow)],
    ["rival_name", "Rival", ({ rivalRow }) => items.name(rivalRow)],
    ...((options.by ?? defaultRanking(market)) === "closest" ? closest : []),
    ...pair("price", price && price.label + (price.unit ? ` (${price.unit})` : ""), (row) => amount(price?.cell(row))),
    ...pair("brand", definition.items?.brand && "brand", (row) => brandOf(market, row)),
    ...pair("rating", definition.reviews?.rating && "rating", (row) => amount(items.stars(row)?.rating)),
    ...pair("reviews", definition.reviews && "reviews", (row) => items.reviews(row)),
    ["overlap", hasSegments && "Customers both can serve", ({ overlap }) => share(overlap)],
    ["contested", hasSegments && "Your customers it can serve", ({ contested }) => share(contested)],
    ["head_to_head", hasSegments && "Same customers", ({ headToHead }) => share(headToHead)],
    ...pair("estimates", "estimated values", estimates),
    ["approximate", approximate && "Approximate", () => approximate],
  ];
  const columns = isForPeople ? all.filter(([, label]) => label) : all;
  return {
    headings: columns.map(([name, label]) => (isForPeople && label) || name),
    cellsOf: (entry: ExportEntry): Cell[] => columns.map(([, , cell]) => cell(entry) ?? null),
  };
}
