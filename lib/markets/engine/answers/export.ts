import { MAX_LISTED_RIVAL_OF } from "../../limits.ts";
import { brandOf } from "../catalogue.ts";
import { type Market, rowOf } from "../market.ts";
import { estimatesOf } from "../profile.ts";
import type { Explained, Measures, RankingName, RivalOf } from "../schemas/answers.ts";
import { Scope } from "../scope/scope.ts";
import { defaultRanking, figuresOf, itemAt, type RankingOptions, rank, servedBy } from "./ranking.ts";

export interface ExportOptions extends Omit<RankingOptions, "exclude"> {
  /** The ids of the items that are not rivals of one item. */
  excludeFor?(id: string): readonly string[];
  /** Keeps only the entries that name the item with this id as the rival, or a variant that stands for it. */
  rival?: string;
}

/** One line of an item's top-k. */
export interface ExportEntry extends Partial<Measures>, Partial<Omit<Explained, "likeness">> {
  row: number;
  rank: number;
  rivalRow: number;
}

export type ExportCell = string | number | boolean | null;

/** The top-k of the item at this position in order of id. A long job calls it for one item after another. */
export function exportEntries(market: Market, position: number, options: ExportOptions): ExportEntry[] {
  const { items } = market;
  const row = items.rowsById[position];
  const by = options.by ?? defaultRanking(market);
  const own = { ...options, exclude: options.excludeFor?.(items.id(row)) };
  const wanted = options.rival === undefined ? undefined : rowOf(market, options.rival);
  if (wanted === row || (wanted !== undefined && new Scope(market, { row }, own, by).against(wanted).length > 0))
    return [];
  const ranked = rank(market, { row }, own);
  const families = by === "closest" && ranked.scope.isOn ? items.families?.of : undefined;
  const isWanted = (rival: number) =>
    wanted === undefined || (families ? families[rival] === families[wanted] : rival === wanted);
  return ranked.competitors.flatMap((found, at) => {
    if (!isWanted(found.item)) return [];
    const why = ranked.closeness && { why: ranked.closeness.explain(found.item).why };
    return { row, rank: at + 1, rivalRow: found.item, ...figuresOf(ranked, found), ...why };
  });
}

const COLUMNS = [
  ...["item_id", "item_name", "rank", "rival_id", "rival_name", "overlap", "contested", "head_to_head"],
  ...["item_reviews", "rival_reviews", "item_estimates", "rival_estimates", "approximate"],
];

/** Programs read the columns of release 0.1.0 by position, so those of `closest` come after them. */
export const exportColumns = (by: RankingName): string[] =>
  by === "closest" ? [...COLUMNS, "closeness", "alike", "why", "item_brand", "rival_brand"] : COLUMNS;

export function exportCells(market: Market, entry: ExportEntry): ExportCell[] {
  const { items } = market;
  const {
    row,
    rivalRow,
    overlap = null,
    contested = null,
    headToHead = null,
    closeness,
    alike = null,
    why = "",
  } = entry;
  const both = [row, rivalRow];
  return [
    ...[items.id(row), items.name(row), entry.rank, items.id(rivalRow), items.name(rivalRow)],
    ...[overlap, contested, headToHead],
    ...both.map((one) => items.reviews(one)),
    ...both.map((one) => estimatesOf(market, { row: one }).join(" + ")),
    market.approximate,
    ...(closeness === undefined ? [] : [closeness, alike, why, ...both.map((one) => brandOf(market, one) ?? "")]),
  ];
}

/** A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first. */
function csvCell(text: string): string {
  const inert = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/.test(text) && !/^-\d+$/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export const csvLine = (cells: readonly ExportCell[]): string =>
  `${cells.map((cell) => (typeof cell === "string" ? csvCell(cell) : cell)).join(",")}\n`;

function* allEntries(market: Market, options: ExportOptions): Generator<ExportEntry> {
  for (let position = 0; position < market.items.count; position++) yield* exportEntries(market, position, options);
}

/** Every item's top-k as lines of CSV, the header first. */
export function* exportCsv(market: Market, options: ExportOptions = {}): Generator<string> {
  yield csvLine(exportColumns(options.by ?? defaultRanking(market)));
  for (const entry of allEntries(market, options)) yield csvLine(exportCells(market, entry));
}

/** Of the entries that name one rival, those that an answer lists. */
export function leadingEntries(entries: readonly ExportEntry[]): ExportEntry[] {
  const nearness = ({ closeness, headToHead }: ExportEntry) => closeness ?? headToHead ?? 0;
  return entries.toSorted((a, b) => a.rank - b.rank || nearness(b) - nearness(a)).slice(0, MAX_LISTED_RIVAL_OF);
}

export type RivalOfQuestion = { item: string } & Omit<ExportOptions, "rival">;

export function rivalOfAnswer(
  market: Market,
  question: RivalOfQuestion,
  leading: ExportEntry[],
  total: number,
): RivalOf {
  const own = rowOf(market, question.item);
  const index = servedBy(market, { row: own }, question.needs)?.index;
  return {
    item: itemAt(market, own, index),
    by: question.by ?? defaultRanking(market),
    k: question.k ?? 10,
    total,
    items: leading.map(({ row, rivalRow: _, ...rest }) => ({ ...itemAt(market, row, index), ...rest })),
    approximate: market.approximate,
  };
}

/** Who counts an item among their top k. It searches once for each item whose scope admits it. */
export function rivalOf(market: Market, question: RivalOfQuestion): RivalOf {
  const entries = [...allEntries(market, { ...question, rival: question.item })];
  return rivalOfAnswer(market, question, leadingEntries(entries), entries.length);
}
