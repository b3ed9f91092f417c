import { listOf } from "../../../core/list-of.ts";
import { NO_ITEM } from "../../engine/tally.ts";
import { columnKey, detach, htmlToText, isMissing, joinDate, type Row, type Table } from "../../tables/index.ts";
import type { Findings } from "../findings.ts";
import { asNumber, fingerprint } from "../fingerprint.ts";
import { MAX_ID_LENGTH, MOST_REMEMBERED } from "../limits.ts";
import { idReader, isRounded } from "../read-items/item-ids.ts";
import { DateColumn } from "./date-column.ts";
import { type Rating, readRating, scaleInHeading } from "./ratings.ts";
import { asOfDay, namedColumns, type ReviewTable, type TableJoin } from "./review-tables.ts";
import { type FileFacts, NO_HASH, type RowFactsWriter } from "./row-facts.ts";

/** What a reviewer wrote, as plain text. A part is empty where the file has none. */
export interface ReviewText {
  /** As a spreadsheet shows it. */
  row: number;
  title: string;
  text: string;
  liked: string;
  disliked: string;
}

type CellReader = (cells: string[]) => string;

function plainText(cell: string): string {
  if (isMissing(cell)) return "";
  return htmlToText(cell.includes("\r") ? cell.replace(/\r\n?/g, "\n") : cell);
}

/** Many people share an id that a spreadsheet has rounded. pandas writes 7 as `7.0` in a column with a gap. */
const usableId = (cell: string): string =>
  isMissing(cell) || isRounded(cell) ? "" : cell.endsWith(".0") ? cell.slice(0, -2) : cell;

const hashOf = (text: string): number => (text ? asNumber(fingerprint(text)) : NO_HASH);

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

function textReader({ table, columns }: ReviewTable): (cells: string[], row: number) => ReviewText {
  const writing = [columns.title, columns.text, columns.liked, columns.disliked];
  const [title, text, liked, disliked] = writing.map((names) => cellReader(table, names, plainText));
  return (cells, row) => ({
    row,
    title: title(cells),
    text: text(cells),
    liked: liked(cells),
    disliked: disliked(cells),
  });
}

/** Tells whether ids count up from 0 or 1, as `1, 2, 3` and `r1, r2, r3` do. */
class IdCounter {
  #count = 0;
  #lowest = Infinity;
  #highest = 0;

  add(id: string): void {
    if (this.#highest === Infinity) return;
    const number = Number(/^\D*(\d+)$/.exec(id)?.[1] ?? Infinity);
    this.#count++;
    this.#lowest = Math.min(this.#lowest, number);
    this.#highest = Math.max(this.#highest, number);
  }

  get countsUp(): boolean {
    return this.#lowest <= 1 && this.#highest <= 2 * this.#count;
  }
}

interface FactsOptions {
  facts: RowFactsWriter;
  join: TableJoin;
  findings: Findings;
  onText(text: ReviewText): void;
  addDetails(row: Row): void;
}

/** The first pass over a table of reviews. It adds each row to the facts, and notes the cells that it cannot read. */
export async function readFacts(
  reviews: ReviewTable,
  { facts, join, findings, onText, addDetails }: FactsOptions,
): Promise<FileFacts> {
  const { table, columns } = reviews;
  const { file } = table;
  const present = (names: string | string[] | undefined) =>
    listOf(names).find((name) => table.find(name) !== undefined);
  const [dateColumn, ratingColumn] = [present(columns.date), present(columns.rating)];
  const itemOf = columns.item ? idReader(table, listOf(columns.item)) : () => columns.itemId ?? table.name;
  const [idOf, reviewerOf] = [columns.id, columns.reviewer].map((column) => cellReader(table, column, usableId));
  const [dateOf, ratingOf] = [dateCellReader(table, columns.date), cellReader(table, columns.rating)];
  const asOf = asOfDay(columns) ? () => columns.asOf as string : cellReader(table, columns.asOf);
  const textOf = textReader(reviews);
  const [dates, ids, ratings] = [new DateColumn(), new IdCounter(), new Map<string, Rating>()];
  const first = facts.items.length;
  let rows = 0;

  function addRating(cell: string, row: number): void {
    const rating = ratings.get(cell) ?? readRating(cell);
    if (ratings.size < MOST_REMEMBERED && !ratings.has(cell)) ratings.set(detach(cell), rating);
    if (Number.isNaN(rating.mark) && !isMissing(cell)) {
      findings.note("stray-ratings", { file, row, column: ratingColumn, text: cell });
    }
    facts.marks.push(rating.mark);
    facts.outOf.push(rating.outOf ?? 0);
  }

  function addDate(cell: string, scraped: string, row: number): void {
    const date = dates.read(cell, scraped, row);
    if (date.precision === 0 && !isMissing(cell)) {
      // A longer cell may begin with the reviewer's name: "Ann B wrote a review yesterday".
      const text = cell.replace(/^.* (?=\S+ \S+ \S+$)/, "… ");
      findings.note("unreadable-dates", { file, row, column: dateColumn, text });
    }
    facts.daysDayFirst.push(date.dayFirst);
    facts.daysMonthFirst.push(date.monthFirst);
    facts.precisions.push(date.precision);
    facts.minutes.push(date.minute);
  }

  for await (const batch of table.batches()) {
    for (const row of batch) {
      const position = rows++;
      const { number, cells } = row;
      const itemAsWritten = itemOf(cells);
      if (itemAsWritten.length > MAX_ID_LENGTH) {
        findings.note("broken-rows", { file, row: number, column: present(columns.item), text: itemAsWritten });
        continue;
      }
      const item = join(itemAsWritten, row);
      const written = textOf(cells, number);
      const { title, text, liked, disliked } = written;
      const body = liked || disliked ? `${text}\0${liked}\0${disliked}` : text;
      if (item === NO_ITEM) {
        const isPadding = isMissing(itemAsWritten) && !body && !title;
        const example = { file, row: number, text: itemAsWritten };
        findings.note(isPadding ? "skipped-rows" : "reviews-without-item", example);
        if (isPadding) continue;
      }
      const id = idOf(cells);
      if (id) ids.add(id);
      facts.numbers.push(number);
      facts.positions.push(position);
      facts.items.push(item);
      facts.ids.push(hashOf(id));
      facts.texts.push(hashOf(body || title));
      facts.titles.push(hashOf(title));
      facts.reviewers.push(hashOf(reviewerOf(cells)));
      facts.lengths.push(Math.min(body.length, 255));
      addRating(ratingOf(cells), number);
      addDate(dateOf(cells), asOf(cells), number);
      addDetails(row);
      onText(written);
    }
  }
  findings.noteSkippedRows(table);
  for (const column of namedColumns(columns))
    if (!present(column)) findings.note("empty-columns", { file, text: column });
  return {
    name: file,
    first,
    end: facts.items.length,
    rows,
    layout: fingerprint(table.columns.map(columnKey).sort().join())[0],
    dateColumn,
    ratingColumn,
    outOf: columns.outOf ?? scaleInHeading(ratingColumn ?? ""),
    idsCountUp: ids.countsUp,
    ...dates.evidence,
  };
}

/** A second pass, for the text of the rows at these positions, which are in order. */
export async function* readTexts(reviews: ReviewTable, positions: ArrayLike<number>): AsyncGenerator<ReviewText[]> {
  const textOf = textReader(reviews);
  let [next, position] = [0, 0];
  for await (const batch of reviews.table.batches()) {
    const texts: ReviewText[] = [];
    for (const { number, cells } of batch) {
      if (position++ !== positions[next]) continue;
      texts.push(textOf(cells, number));
      next++;
    }
    yield texts;
  }
}
