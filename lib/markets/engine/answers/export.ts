import { MAX_LISTED_RIVAL_OF } from "../../limits.ts";
import { type Market, rowOf } from "../market.ts";
import { estimatesOf } from "../profile.ts";
import type { Measures, RivalOf } from "../schemas/answers.ts";
import { Scope } from "../scope/scope.ts";
import { audienceOf } from "./audience.ts";
import { itemAt, measuresOf, type RankingOptions, rank } from "./ranking.ts";

export interface ExportOptions extends Omit<RankingOptions, "exclude"> {
  /** The ids of the items that are not rivals of one item. */
  excludeFor?(id: string): readonly string[];
  /** Keeps only the entries that name the item with this id as the rival. */
  rival?: string;
}

/** One line of an item's top-k. */
export interface ExportEntry extends Measures {
  row: number;
  rank: number;
  rivalRow: number;
}

/** The top-k of the item at this position in order of id. A long job calls it for one item after another. */
export function exportEntries(market: Market, position: number, options: ExportOptions): ExportEntry[] {
  const row = market.items.rowsById[position];
  const own = { ...options, exclude: options.excludeFor?.(market.items.id(row)) };
  const wanted = options.rival === undefined ? undefined : rowOf(market, options.rival);
  if (wanted !== undefined && new Scope(market, { row }, own).against(wanted).length > 0) return [];
  const { competitors, reach } = rank(market, { row }, own);
  return competitors
    .map((found, at) => ({ row, rank: at + 1, rivalRow: found.item, ...measuresOf(found.overlap, reach, found.reach) }))
    .filter(({ rivalRow }) => wanted === undefined || rivalRow === wanted);
}

/** A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first. */
export function csvCell(text: string): string {
  const inert = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/.test(text) && !/^-\d+$/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export const EXPORT_HEADER =
  "item_id,item_name,rank,rival_id,rival_name,overlap,contested,head_to_head," +
  "item_reviews,rival_reviews,item_estimates,rival_estimates,approximate\n";

export function exportLine(market: Market, entry: ExportEntry): string {
  const { items } = market;
  const both = [entry.row, entry.rivalRow];
  const [item, rival] = both.map((row) => `${csvCell(items.id(row))},${csvCell(items.name(row))}`);
  const reviews = both.map((row) => items.reviews(row));
  const estimates = both.map((row) => csvCell(estimatesOf(market, { row }).join(" + ")));
  const measures = [entry.overlap, entry.contested, entry.headToHead];
  return `${[item, entry.rank, rival, ...measures, ...reviews, ...estimates, market.approximate].join(",")}\n`;
}

function* allEntries(market: Market, options: ExportOptions): Generator<ExportEntry> {
  for (let position = 0; position < market.items.count; position++) yield* exportEntries(market, position, options);
}

/** Every item's top-k as lines of CSV, the header first. */
export function* exportCsv(market: Market, options: ExportOptions = {}): Generator<string> {
  yield EXPORT_HEADER;
  for (const entry of allEntries(market, options)) yield exportLine(market, entry);
}

/** Of the entries that name one rival, those that an answer lists. */
export function leadingEntries(entries: readonly ExportEntry[]): ExportEntry[] {
  return entries.toSorted((a, b) => a.rank - b.rank || b.headToHead - a.headToHead).slice(0, MAX_LISTED_RIVAL_OF);
}

export type RivalOfQuestion = { item: string } & Omit<ExportOptions, "rival">;

export function rivalOfAnswer(
  market: Market,
  question: RivalOfQuestion,
  leading: ExportEntry[],
  total: number,
): RivalOf {
  const { index } = audienceOf(market, question.needs);
  const itemIn = (row: number) => itemAt(market, row, index.reach(row));
  return {
    item: itemIn(rowOf(market, question.item)),
    by: question.by ?? "overlap",
    k: question.k ?? 10,
    total,
    items: leading.map(({ row, rivalRow: _, ...rest }) => ({ ...itemIn(row), ...rest })),
    approximate: market.approximate,
  };
}

/** Who counts an item among their top k. It searches once for each item whose scope admits it. */
export function rivalOf(market: Market, question: RivalOfQuestion): RivalOf {
  const entries = [...allEntries(market, { ...question, rival: question.item })];
  return rivalOfAnswer(market, question, leadingEntries(entries), entries.length);
}
