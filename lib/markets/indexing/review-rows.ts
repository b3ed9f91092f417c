import { InputError } from "../../core/errors.ts";
import { listOf } from "../../core/list-of.ts";
import { NO_ITEM } from "../engine/tally.ts";
import type { ReviewsDefinition } from "../market-file/definition.ts";
import { dateReader, htmlToText, isMissing, joinDate, parseDate, type Table } from "../tables/index.ts";
import type { ReviewIdentity } from "./distinct-reviews.ts";
import type { Findings } from "./findings.ts";
import { idReader, isRounded } from "./item-ids.ts";
import { RatingColumn } from "./ratings.ts";
import { ReviewDays } from "./review-days.ts";
import { namedColumns, type ReviewTable, type TableJoin } from "./review-tables.ts";

export interface ReviewRow extends ReviewIdentity {
  row: number;
  itemAsWritten: string;
}

type CellReader = (cells: string[]) => string;

function plainText(cell: string): string {
  if (isMissing(cell)) return "";
  return htmlToText(cell.includes("\r") ? cell.replace(/\r\n?/g, "\n") : cell);
}

/** Many people share an id that a spreadsheet has rounded. */
const usableId = (cell: string): string => (isMissing(cell) || isRounded(cell) ? "" : cell);

/** Reads those of the columns that this table has, a line for each. */
function cellReader(table: Table, columns: string | string[] | undefined, clean = (cell: string) => cell): CellReader {
  const positions = listOf(columns).flatMap((column) => table.find(column) ?? []);
  const [first] = positions;
  if (positions.length === 0) return () => "";
  if (positions.length === 1) return (cells) => clean(cells[first]);
  return (cells) => positions.flatMap((at) => clean(cells[at]) || []).join("\n");
}

function dateCellReader(table: Table, columns: string | string[] | undefined): CellReader {
  const parts = listOf(columns).map((column) => cellReader(table, column));
  return parts.length > 1 ? (cells) => joinDate(parts.map((part) => part(cells))) : cellReader(table, columns);
}

/** The rows of one table of reviews as plain text, joined to their items, less those from before `since`. */
export class ReviewRows {
  rowsRead = 0;
  readonly days: ReviewDays = new ReviewDays();
  readonly ratings: RatingColumn = new RatingColumn();
  readonly #reviews: ReviewTable;
  readonly #section: ReviewsDefinition;
  readonly #findings: Findings;

  constructor(reviews: ReviewTable, section: ReviewsDefinition, findings: Findings) {
    this.#reviews = reviews;
    this.#section = section;
    this.#findings = findings;
  }

  async *batches(join: TableJoin): AsyncGenerator<ReviewRow[]> {
    const { table, columns } = this.#reviews;
    const { file } = table;
    const itemOf = columns.item ? idReader(table, listOf(columns.item)) : () => columns.itemId ?? table.name;
    const [idOf, reviewerOf] = [columns.id, columns.reviewer].map((column) => cellReader(table, column, usableId));
    const [dateOf, ratingOf] = [dateCellReader(table, columns.date), cellReader(table, columns.rating)];
    const writing = [columns.title, columns.text, columns.liked, columns.disliked];
    const [titleOf, textOf, likedOf, dislikedOf] = writing.map((names) => cellReader(table, names, plainText));
    const since = await this.#sinceFilter();

    for await (const rows of table.batches()) {
      this.rowsRead += rows.length;
      const batch: ReviewRow[] = [];
      for (const row of rows) {
        const { number, cells } = row;
        const itemAsWritten = itemOf(cells);
        const item = join(itemAsWritten, row);
        const date = dateOf(cells);
        const days = this.days.read(date);
        if (since && !since.keeps(date, number)) continue;
        const review = {
          row: number,
          item,
          itemAsWritten,
          id: idOf(cells),
          title: titleOf(cells),
          text: textOf(cells),
          liked: likedOf(cells),
          disliked: dislikedOf(cells),
          reviewer: reviewerOf(cells),
          rating: this.ratings.read(ratingOf(cells)),
          date,
          days,
        };
        const isPadding =
          item === NO_ITEM &&
          isMissing(itemAsWritten) &&
          !(review.text || review.title || review.liked || review.disliked);
        if (isPadding) this.#findings.note("skipped-rows", { file, row: number, text: itemAsWritten });
        else batch.push(review);
      }
      yield batch;
    }
    this.#findings.noteSkippedRows(table);
    for (const column of namedColumns(columns)) {
      if (table.find(column) === undefined) this.#findings.note("empty-columns", { file, text: column });
    }
    if (since?.dated === 0 && this.rowsRead > 0 && since.column) {
      throw new InputError("no cell holds a date, so `since` cannot apply", { file, column: since.column });
    }
  }

  async #sinceFilter() {
    const { table, columns } = this.#reviews;
    const { since, dateOrder } = this.#section;
    if (!since) return undefined;
    const [column, ...otherParts] = listOf(columns.date).filter((name) => table.find(name) !== undefined);
    const order = dateOrder && (dateOrder === "day-first" ? "dayFirst" : "monthFirst");
    const readDay =
      column && otherParts.length === 0
        ? await dateReader(table, column, order)
        : (cell: string) => parseDate(cell).dayFirst;
    const filter = {
      column,
      dated: 0,
      keeps: (cell: string, row: number): boolean => {
        const day = readDay(cell, row);
        if (day) filter.dated++;
        if (day && day >= since) return true;
        this.#findings.note(day ? "old-reviews" : "undated-reviews", { file: table.file, row, text: cell });
        return !day;
      },
    };
    return filter;
  }
}
