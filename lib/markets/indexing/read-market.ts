import { InputError } from "../../core/errors.ts";
import { listOf } from "../../core/list-of.ts";
import type { MarketDefinition, ReviewsDefinition } from "../market-file/definition.ts";
import { entriesOf } from "../market-file/files.ts";
import { columnKey, readBestTables, stacked, type Table, withHeadings } from "../tables/index.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { Findings } from "./findings.ts";
import { columnsFromReviews, type Items, itemColumnsOf, type Locate, readItems } from "./read-items/items.ts";
import { Join } from "./read-reviews/join.ts";
import { openReviewTables, refuseNamesakeFiles, requireColumns, withMerges } from "./read-reviews/review-tables.ts";
import { OWN_ID, ReviewedItems } from "./read-reviews/reviewed-items.ts";
import { type SplitReviews, splitReviews } from "./read-reviews/split-reviews.ts";
import type { MarketReport } from "./report.ts";
import type { OpenEntry, PrepareOptions } from "./types.ts";

export interface ReadMarket {
  items: Items;
  reviews?: SplitReviews & { progress: Omit<Checkpoint, "setup"> };
  files: MarketReport["files"];
}

/** More than any table has rows. */
const ROWS_APART = 2 ** 32;

/** The table at this position among those of items. It counts its rows for the report, and their numbers tell it apart. */
function numbered(table: Table, at: number, count: { rows: number }): Table {
  return {
    ...table,
    async *batches() {
      count.rows = 0;
      for await (const rows of table.batches()) {
        count.rows += rows.length;
        yield at === 0 ? rows : rows.map(({ number, cells }) => ({ number: number + at * ROWS_APART, cells }));
      }
    },
  };
}

async function readItemFiles(definition: MarketDefinition, open: OpenEntry, findings: Findings) {
  const idColumns = listOf(definition.items?.id);
  const { columns, optionalColumns } = itemColumnsOf(definition);
  const named = [...idColumns, ...columns];
  const tables: Table[] = [];
  for (const entry of entriesOf(definition.items)) {
    const theirs = new Map(Object.entries(entry.columns ?? {}));
    const wanted = named.map((name) => theirs.get(name) ?? name);
    const found = await readBestTables(open(entry), { columns: wanted, optionalColumns });
    // Of a zip, an entry without a `member` means those that have the most of the columns.
    const matches = (table: Table) => wanted.filter((name) => table.find(name) !== undefined).length;
    for (const table of found)
      if (matches(table) === matches(found[0])) tables.push(withHeadings(table, entry.columns));
  }
  for (const table of tables) for (const name of idColumns) table.indexOf(name);
  const files = tables.map(({ file }) => ({ role: "items" as const, file, rows: 0 }));
  const table = stacked(tables.map((one, at) => numbered(one, at, files[at])));
  for (const name of named) table.indexOf(name);
  const locate: Locate = ({ row = 0, column }) => ({
    file: files[Math.floor(row / ROWS_APART)].file,
    row: row % ROWS_APART,
    column,
  });
  const items = await readItems(table, { idColumns, locate }, definition, findings);
  for (const one of tables) findings.noteSkippedRows(one);
  return { items, files };
}

function refuseEmpty({ stored, perReview, isStale }: SplitReviews, { date, since }: ReviewsDefinition): void {
  if (perReview.items.length > 0 || isStale) return;
  const [{ name: file }] = stored.files;
  if (stored.files.every(({ rows }) => rows === 0))
    throw new InputError("there are no reviews under the header", { file });
  throw new InputError(`every review is older than \`since\`, which is ${since}`, { file, column: listOf(date)[0] });
}

/** Reads the items, and the reviews from where `earlier` left off. Without a file of items, the reviews name them. */
export async function readMarket(
  { definition, savePart, partReviews }: PrepareOptions,
  open: OpenEntry,
  findings: Findings,
  earlier?: Checkpoint,
): Promise<ReadMarket> {
  const section = definition.reviews;
  const listed = definition.items?.file ? await readItemFiles(definition, open, findings) : undefined;
  if (!section) return listed as ReadMarket;

  const own = columnsFromReviews(definition);
  const entries = entriesOf(section);
  const tables = await openReviewTables(entries.slice(earlier?.entries), section, open, own);
  if (!earlier) {
    requireColumns(tables);
    refuseNamesakeFiles(tables);
  }
  const ofReviews = new Findings(earlier?.findings);
  const finder = listed
    ? new Join(listed.items, ofReviews)
    : new ReviewedItems(own, definition.items?.name, ofReviews, earlier?.items);
  const merging = withMerges(finder, definition.items?.merge);
  const split = await splitReviews(tables, {
    section,
    finder: merging,
    findings: ofReviews,
    earlier,
    savePart,
    partReviews,
  });
  if (finder instanceof Join) finder.check();
  if (!(listed && definition.segments)) refuseEmpty(split, section);

  let items = listed?.items as Items;
  if (finder instanceof ReviewedItems) {
    const [{ table: first, columns: read }] = tables;
    const place = { file: split.files[0].name, column: listOf(read.item)[0] };
    if (finder.ids.length === 0) throw new InputError("every cell is empty, so no review names an item", place);
    const table = finder.table({ ...first, file: place.file });
    const found = new Set(table.columns.map(columnKey));
    for (const name of itemColumnsOf(definition).columns) if (!found.has(columnKey(name))) first.indexOf(name);
    items = await readItems(
      table,
      { idColumns: [OWN_ID], locate: (cell) => finder.locate(cell) },
      definition,
      findings,
    );
  }
  findings.merge(split.findings.toJSON());
  const stored = finder instanceof ReviewedItems ? finder.store() : undefined;
  const progress = { ...split.stored, entries: entries.length, findings: ofReviews.toJSON(), items: stored };
  const reviewFiles = split.stored.files.map(({ name, rows }) => ({ role: "reviews" as const, file: name, rows }));
  return { items, reviews: { ...split, progress }, files: [...(listed?.files ?? []), ...reviewFiles] };
}
