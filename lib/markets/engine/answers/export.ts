import { csvLine } from "../../../core/csv-writer.ts";
import { InputError } from "../../../core/errors.ts";
import { MAX_LISTED_RIVAL_OF } from "../../limits.ts";
import { type Market, rowOf } from "../market.ts";
import type { RivalOf } from "../schemas/answers.ts";
import { Scope } from "../scope/scope.ts";
import { type ExportEntry, exportColumns } from "./export-columns.ts";
import { defaultRanking, figuresOf, itemAt, type RankingOptions, rank, servedBy } from "./ranking.ts";

export interface ExportOptions extends Omit<RankingOptions, "exclude"> {
  /** The ids of the items that are not rivals of one item. */
  excludeFor?(id: string): readonly string[];
  /** Keeps only the entries that name the item with this id as the rival, or a variant that stands for it. */
  rival?: string;
  /** The ids of the items whose lists are wanted. Unless given, all. */
  items?: readonly string[];
  /** Or those of the market file's portfolio. */
  portfolio?: boolean;
  /** `labels` are for people, and come with rounded figures. */
  headings?: "names" | "labels";
}

export function exportedRows(market: Market, { items = [], portfolio }: ExportOptions): ArrayLike<number> {
  if (items.length > 0) return [...new Set(items)].map((id) => rowOf(market, id));
  if (portfolio && market.portfolio.length === 0) throw new InputError("The market has no portfolio. Name the items.");
  return portfolio ? market.portfolio : market.items.rowsById;
}

/** One item's top-k. A long job calls it for one item after another. */
export function exportEntries(market: Market, row: number, options: ExportOptions): ExportEntry[] {
  const { items } = market;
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

function* allEntries(market: Market, options: ExportOptions): Generator<ExportEntry> {
  for (const row of Array.from(exportedRows(market, options))) yield* exportEntries(market, row, options);
}

/** Every item's top-k as lines of CSV, the header first. */
export function* exportCsv(market: Market, options: ExportOptions = {}): Generator<string> {
  const { headings, cellsOf } = exportColumns(market, options);
  yield csvLine(headings);
  for (const entry of allEntries(market, options)) yield csvLine(cellsOf(entry));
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
