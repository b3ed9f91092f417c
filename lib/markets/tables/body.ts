import { columnKey } from "../../core/column-key.ts";
import { InputError, LimitError } from "../../core/errors.ts";
import { isUnit } from "../../core/units.ts";
import { whole } from "../../core/wording.ts";
import { cleanCell, detach, trimCell } from "./cells/text.ts";
import { cellTooLong, tooManyRows } from "./limits.ts";
import { RowsAbove } from "./summary-rows.ts";
import type { Grid, Reading, Row, Skipped, SkipReason } from "./types.ts";

const EXAMPLES = 3;
const MAX_FOOTER_ROWS = 20;
const BRACKETED = /^(\([^()]{1,20}\)|\[[^[\]]{1,20}\]|-)$/;

/** One pass over a file's rows: it keeps the records, and counts all else. */
export class Body {
  readonly skipped = new Map<SkipReason, Skipped>();
  readonly #columns: readonly string[];
  readonly #clean: (cell: string) => string;
  readonly #keys: string[];
  readonly #blanks: string[];
  /** 0 where the format has no header row, and so no titles or footers either. */
  readonly #headerRow: number;
  readonly #reading: Reading;
  /** Rows that are a footer unless a record follows them. */
  #held: Row[] = [];
  #lastRecord: number;
  readonly #above = new RowsAbove();
  #hasShortRecords = false;
  #hasGaps = false;

  constructor(format: Grid["format"], columns: readonly string[], headerRow: number, reading: Reading) {
    // Delimited text has lost its debris a chunk at a time, which is far quicker.
    this.#clean = format === "csv" ? trimCell : cleanCell;
    this.#columns = columns;
    this.#keys = columns.map(columnKey);
    this.#blanks = columns.map(() => "");
    this.#headerRow = headerRow;
    this.#lastRecord = headerRow;
    this.#reading = reading;
  }

  records(rows: readonly Row[]): Row[] {
    const { file, limits } = this.#reading;
    const records: Row[] = [];
    for (const row of rows) {
      if (row.number - this.#headerRow > limits.rows) {
        throw tooManyRows(this.#reading);
      }
      if ((row.number - this.#headerRow) * this.#columns.length > limits.cells) {
        throw new LimitError(`it has more than ${whole(limits.cells)} cells, the limit`, { file });
      }
      const filled = this.#trim(row);
      if (filled === 0) this.#skip("empty", row);
      else if (row.number < this.#headerRow) this.#skip("title", row);
      else if (row.number === this.#headerRow) continue;
      else if (this.#repeatsHeader(row)) this.#skip("repeated-header", row);
      else if (this.#isRemark(row, filled)) this.#skip("title", row);
      else if (this.#headerRow === 0) records.push(this.#fit(row));
      else this.#sort(row, filled, records);
    }
    return records;
  }

  end(): void {
    for (const row of this.#held.splice(0)) this.#skip("footer", row);
  }

  #trim({ cells, number }: Row): number {
    const { limits } = this.#reading;
    let filled = 0;
    for (let at = 0; at < cells.length; at++) {
      const cell = this.#clean(cells[at]);
      if (cell.length > limits.cellLength) {
        throw cellTooLong(this.#reading, { row: number, column: this.#columns[at] });
      }
      cells[at] = cell;
      if (cell) filled++;
    }
    return filled;
  }

  #repeatsHeader({ cells }: Row): boolean {
    if (this.#headerRow === 0 || this.#columns.length < 2) return false;
    const last = this.#columns.length - 1;
    if (cells[last]?.length !== this.#columns[last].length || cells[0].length !== this.#columns[0].length) return false;
    return this.#keys.every((key, at) => (cells[at] ? columnKey(cells[at]) === key : key === `column${at + 1}`));
  }

  /** A comment, the fence of a pasted code block, or a row of units under the header. */
  #isRemark({ cells, number }: Row, filled: number): boolean {
    if (this.#headerRow === 0 || this.#columns.length < 2) return false;
    if (filled === 1 && /^(# |```)/.test(cells[0])) return true;
    return (
      number === this.#headerRow + 1 &&
      cells.every((cell) => !cell || BRACKETED.test(cell) || (cell.length <= 3 && isUnit(cell)))
    );
  }

  /** Takes a row under the header for a total, for a possible footer, or for a record. */
  #sort(row: Row, filled: number, records: Row[]): void {
    const total = this.#above.totalKind(row);
    if (total === "total") {
      this.#skip("total", row);
      return;
    }
    if ((total || this.#mayBeFootnote(row, filled)) && this.#held.length < MAX_FOOTER_ROWS) {
      this.#held.push(row);
      return;
    }
    const isShort = row.cells.length < this.#columns.length;
    if (isShort && row.isUnended && !this.#hasShortRecords && this.#lastRecord > this.#headerRow) {
      const reason = `the file ends inside this row, after ${row.cells.length} of its ${this.#columns.length} cells.`;
      const advice = "If it was cut short, get it again; if not, end the row with a line break.";
      throw new InputError(`${reason} ${advice}`, { file: this.#reading.file, row: row.number });
    }
    if (this.#held.length > 0) records.push(...this.#held.splice(0).map((held) => this.#fit(held)));
    const record = this.#fit(row);
    records.push(record);
    this.#above.add(record);
    this.#hasShortRecords ||= isShort;
    this.#hasGaps ||= row.number > this.#lastRecord + 1;
    this.#lastRecord = row.number;
  }

  #mayBeFootnote({ cells, number }: Row, filled: number): boolean {
    if (filled > 1 || this.#columns.length < 2 || this.#lastRecord === this.#headerRow) return false;
    const at = cells.findIndex(Boolean);
    if (!cells[at].includes(" ")) return false;
    const isApart = number > this.#lastRecord + 1 && !this.#hasGaps;
    return isApart || at >= this.#columns.length || !this.#above.resemble(cells[at], at);
  }

  #fit(row: Row): Row {
    const { cells, number } = row;
    const width = this.#columns.length;
    if (cells.length > width) {
      const extra = cells.slice(width).find(Boolean);
      if (extra) {
        const reason = `the row has more cells than the header's ${width}: ${JSON.stringify(extra.slice(0, 40))} has no column.`;
        const advice = "Put quotes round a cell that holds the separator, or add a heading.";
        throw new InputError(`${reason} ${advice}`, { file: this.#reading.file, row: number });
      }
      cells.length = width;
    }
    return cells.length < width ? { number, cells: cells.concat(this.#blanks.slice(cells.length)) } : row;
  }

  #skip(reason: SkipReason, { number, cells }: Row): void {
    const entry = this.skipped.get(reason) ?? { reason, count: 0, examples: [] };
    this.skipped.set(reason, entry);
    entry.count++;
    if (entry.examples.length < EXAMPLES) {
      entry.examples.push({ row: number, text: detach(cells.filter(Boolean).join(", ").slice(0, 120)) });
    }
  }
}
