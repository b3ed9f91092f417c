import { InputError } from "../../../core/errors.ts";
import { listOf } from "../../../core/list-of.ts";
import type { ReviewEntry, ReviewsDefinition } from "../../market-file/definition.ts";
import { columnsOf, writingColumns } from "../../market-file/files.ts";
import { type Row, readBestTables, type Table } from "../../tables/index.ts";
import { looseId } from "../read-items/item-ids.ts";
import type { OpenEntry } from "../types.ts";

export type ReviewColumns = Omit<ReviewEntry, "file">;

export interface ReviewTable {
  table: Table;
  columns: ReviewColumns;
  /** Its entry names all its columns, so a heading that the market knows may mean something else here. */
  isSelfContained: boolean;
}

/** Gives the position of the item that a row names with `id`, or NO_ITEM. */
export type TableJoin = (id: string, row: Row) => number;

export interface ItemFinder {
  readonly ids: readonly string[];
  joinFor(reviews: ReviewTable): TableJoin;
}

/** A finder that takes each spelling under `items.merge` for the id that it is listed under. */
export function withMerges(finder: ItemFinder, merge?: Record<string, string[]>): ItemFinder {
  if (!merge) return finder;
  const ids = new Map(Object.entries(merge).flatMap(([id, others]) => others.map((other) => [looseId(other), id])));
  return {
    ids: finder.ids,
    joinFor(reviews) {
      const join = finder.joinFor(reviews);
      return (id, row) => join(ids.get(looseId(id)) ?? id, row);
    },
  };
}

/** Whether `asOf` is a day, and not the name of a column. */
export const asOfDay = ({ asOf = "" }: ReviewColumns): boolean => /^\d{4}-\d\d-\d\d$/.test(asOf);

export const detailColumns = ({ attributes = [], marks = {} }: ReviewsDefinition): string[] => [
  ...attributes,
  ...Object.values(marks),
];

export function namedColumns(columns: ReviewColumns): string[] {
  const { item, id, title, rating, date, reviewer } = columns;
  const others = [id, title, rating, date, reviewer, asOfDay(columns) ? undefined : columns.asOf];
  return [...listOf(item), ...writingColumns(columns), ...others.flatMap(listOf)];
}

/** Files may differ in their columns, as long as each says whom it reviews and has some writing. */
export function holdsReviews(table: Table, columns: ReviewColumns): boolean {
  const has = (name: string) => table.find(name) !== undefined;
  return listOf(columns.item).every(has) && writingColumns(columns).some(has);
}

/** Opens the tables of these entries. Of a zip, an entry without a `member` means all that hold reviews. */
export async function openReviewTables(
  entries: readonly ReviewEntry[],
  section: ReviewsDefinition,
  open: OpenEntry,
  itemColumns: readonly string[],
): Promise<ReviewTable[]> {
  const opened: ReviewTable[] = [];
  for (const entry of entries) {
    const columns = columnsOf(entry, section);
    const named = namedColumns(columns);
    const optionalColumns = [...itemColumns, ...detailColumns(section), ...Object.values(entry.columns ?? {})];
    const tables = await readBestTables(open(entry), { columns: named, optionalColumns });
    const fitting = tables.filter((table) => holdsReviews(table, columns));
    if (fitting.length === 0) for (const name of named) tables[0].indexOf(name);
    for (const table of fitting) opened.push({ table, columns, isSelfContained: columns === entry });
  }
  return opened;
}

/** A column that no file has is a slip in the market file. */
export function requireColumns(tables: readonly ReviewTable[]): void {
  const found = new Set(
    tables.flatMap(({ table, columns }) => namedColumns(columns).filter((name) => table.find(name) !== undefined)),
  );
  for (const { table, columns } of tables) {
    for (const name of namedColumns(columns)) if (!found.has(name)) table.indexOf(name);
  }
}

/** 2024/reviews.csv and 2025/reviews.csv may be one item, but hilton/reviews.csv and ritz/reviews.csv are two. */
export function refuseNamesakeFiles(tables: readonly ReviewTable[]): void {
  const files = new Map<string, string>();
  for (const { table } of tables.filter(({ columns }) => !columns.item && !columns.itemId)) {
    const other = files.get(table.name);
    if (other !== undefined && other !== table.file) {
      const reason = `each file is one item, named after it, and ${other} has this name too. Give each an \`itemId\`.`;
      throw new InputError(reason, { file: table.file });
    }
    files.set(table.name, table.file);
  }
}
