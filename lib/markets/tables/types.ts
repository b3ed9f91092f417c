import type { DecimalMark } from "../../core/numbers.ts";
import type { Encoding } from "./encodings.ts";
import type { TableLimits } from "./limits.ts";

/** Which table of a file to read, and how. Without a choice, the wanted columns pick the table. */
export interface TableChoice {
  /** A file inside a zip archive, by its path or its name. */
  member?: string;
  /** A sheet of a workbook, or the path of a list in nested records, such as `data.reviews`. */
  sheet?: string;
  /** Settles `1,300` and `1.300` in every column that does not show its own mark. */
  decimal?: "comma" | "point";
  /** Of text without a byte-order mark. UTF-8 unless given. */
  encoding?: Encoding;
}

export interface TableSource extends TableChoice {
  /** The file's name, for messages. The format is told from the content. */
  name: string;
  /** Called once for each pass over the file. */
  open: () => AsyncIterable<Uint8Array>;
}

export interface ReadOptions {
  /** Columns that the table must have. They pick out the header, and the sheet of a workbook. */
  columns?: readonly string[];
  /** Columns to look out for in JSON, where any record may bring a new key. The table need not have them. */
  optionalColumns?: readonly string[];
  limits?: Partial<TableLimits>;
}

export interface Row {
  /** As a spreadsheet shows it. In JSON Lines it is the line, and in a JSON array the position. */
  number: number;
  /** One for each column, trimmed. A cell may share memory with its whole batch: see `detach`. */
  cells: string[];
  /** Set on a last row of text that has no line end. */
  isUnended?: boolean;
}

export type SkipReason = "title" | "empty" | "repeated-header" | "total" | "footer";

export interface Skipped {
  reason: SkipReason;
  count: number;
  examples: { row: number; text: string }[];
}

export interface Table {
  /** For messages: the file's name, with the member and the sheet where it has several tables. */
  readonly file: string;
  /** What a person would call the table: its sheet, or its file without folders and extension. */
  readonly name: string;
  /** Opens this table again, whatever else its file holds. */
  readonly source: TableSource;
  readonly format: "csv" | "json" | "jsonl" | "parquet" | "xlsx";
  /** As the file spells them. A column without a heading is named by its position: `column 3`. */
  readonly columns: readonly string[];
  /** What the format, and the numbers at the top of the file, say about `1,300` and `1.300`. */
  readonly decimalMark: DecimalMark | undefined;
  /** The first rows under the header, as evidence of what the columns hold. */
  readonly top: readonly Row[];
  /** A column's position, in any letter case or spacing. */
  find(name: string): number | undefined;
  /** Like `find`, but throws an InputError that suggests the nearest column. */
  indexOf(name: string): number;
  /** One pass over the rows under the header. */
  batches(): AsyncGenerator<Row[]>;
  /** What the latest pass has left out so far. */
  skipped(): Skipped[];
}

/** A file's rows before any is known to be the header. */
export interface Grid {
  format: Table["format"];
  rows(): AsyncIterable<Row[]>;
  /** Set by formats that can hold several tables. */
  sheet?: string;
  /** Read only when it is asked for by name. */
  hidden?: boolean;
  /** Set by formats that name their columns outside the rows. */
  columns?: string[];
  /** Set by formats that imply one. */
  decimalMark?: DecimalMark;
  /** Set where the rows come from another table, which has left some out already. */
  skipped?(): Skipped[];
}

export interface Reading {
  file: string;
  wanted: readonly string[];
  optional: readonly string[];
  sheet?: string;
  limits: TableLimits;
  /** The encoding was given for a pile of files, and so only for those that are not UTF-8. */
  isEncodingShared?: boolean;
}
