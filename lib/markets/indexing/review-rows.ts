import { InputError } from "../../core/errors.ts";
import { listOf, type ReviewsDefinition } from "../market-file/definition.ts";
import { dateReader, htmlToText, isMissing, readTable, type Table, type TableSource } from "../tables/index.ts";
import type { Findings } from "./findings.ts";
import type { Items } from "./items.ts";
import { Join } from "./join.ts";

export interface ReviewRow {
  row: number;
  /** A position among the items, or NO_ITEM. */
  item: number;
  itemAsWritten: string;
  /** These are empty where the file has none. */
  id: string;
  title: string;
  text: string;
  liked: string;
  disliked: string;
  rating: string;
  date: string;
  reviewer: string;
}

function plainText(cell: string): string {
  if (isMissing(cell)) return "";
  return htmlToText(cell.includes("\r") ? cell.replace(/\r\n?/g, "\n") : cell);
}

function cellReader(table: Table, column: string | undefined): (cells: string[]) => string {
  if (column === undefined) return () => "";
  const at = table.indexOf(column);
  return (cells) => cells[at];
}

/** The rows of a reviews file as plain text, joined to their items, less those from before `since`. */
export class ReviewRows {
  rowsRead = 0;
  readonly #source: TableSource;
  readonly #items: Items;
  readonly #findings: Findings;

  constructor(source: TableSource, items: Items, findings: Findings) {
    this.#source = source;
    this.#items = items;
    this.#findings = findings;
  }

  async *batches(): AsyncGenerator<ReviewRow[]> {
    const reviews = this.#items.definition.reviews as ReviewsDefinition;
    const { since } = reviews;
    const keys = ["item", "id", "title", "rating", "date", "reviewer"] as const;
    const named = keys.map((key) => listOf(reviews[key]).at(0));
    const [item, , , , date] = named;
    const written = [reviews.text, reviews.liked, reviews.disliked].map(listOf);
    const columns = [...named.filter((column) => column !== undefined), ...written.flat()];
    const table = await readTable(this.#source, { columns });
    const [itemOf, idOf, titleOf, ratingOf, dateOf, reviewerOf] = named.map((column) => cellReader(table, column));
    const [textOf, likedOf, dislikedOf] = written.map((names) => {
      const readers = names.map((column) => cellReader(table, column));
      return (cells: string[]) =>
        readers
          .map((read) => plainText(read(cells)))
          .filter(Boolean)
          .join("\n");
    });
    const { file } = table;
    const join = new Join(this.#items, { file, column: item }, this.#findings);
    const readDay = since && date ? await dateReader(table, date) : undefined;
    const dates = { known: 0, recent: 0 };

    const isRecent = (cell: string, row: number): boolean => {
      if (!readDay || !since) return true;
      const day = readDay(cell, row);
      const recent = day === undefined || day >= since;
      if (day) dates.known++;
      if (recent) dates.recent++;
      if (!day || !recent) this.#findings.note(day ? "old-reviews" : "undated-reviews", { file, row, text: cell });
      return recent;
    };

    for await (const rows of table.batches()) {
      this.rowsRead += rows.length;
      const batch: ReviewRow[] = [];
      for (const { number: row, cells } of rows) {
        const position = join.find(itemOf(cells), row);
        if (!isRecent(dateOf(cells), row)) continue;
        batch.push({
          row,
          item: position,
          itemAsWritten: itemOf(cells),
          id: isMissing(idOf(cells)) ? "" : idOf(cells),
          title: plainText(titleOf(cells)),
          text: textOf(cells),
          liked: likedOf(cells),
          disliked: dislikedOf(cells),
          date: dateOf(cells),
          reviewer: isMissing(reviewerOf(cells)) ? "" : reviewerOf(cells),
          rating: ratingOf(cells),
        });
      }
      yield batch;
    }
    this.#findings.noteSkippedRows(table);
    join.check();

    const onlySource = !this.#items.definition.segments;
    if (this.rowsRead === 0) {
      if (onlySource) throw new InputError("there are no reviews under the header", { file });
    } else if (readDay && dates.known === 0) {
      throw new InputError("no cell holds a date, so `since` cannot apply", { file, column: date });
    } else if (readDay && dates.recent === 0 && onlySource) {
      throw new InputError(`every review is older than \`since\`, which is ${since}`, { file, column: date });
    }
  }
}
