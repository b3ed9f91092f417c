import { LimitError } from "../../core/errors.ts";
import { whole } from "../../core/wording.ts";

const MB = 1024 * 1024;

export const MAX_FILE_BYTES = 2048 * MB;

export const TABLE_LIMITS = {
  /** @limit The size of a table's file, in bytes. */
  fileBytes: MAX_FILE_BYTES,
  /** @limit What a gzip, zip, xlsx or Parquet file may unpack to, in bytes. */
  decompressedBytes: 4096 * MB,
  /** @limit A file's unpacked size over its packed size; real tables shrink 5 to 50 times. */
  expansion: 500,
  /** @limit What any file may unpack to, however small it is, in bytes. */
  expansionFloor: 16 * MB,
  /** @limit Rows in a table. */
  rows: 10_000_000,
  /** @limit Columns in a table. */
  columns: 2_000,
  /** @limit Cells in a table: rows times columns. */
  cells: 500_000_000,
  /** @limit Characters in a key of JSON or Parquet, with the keys above it. */
  headingLength: 1_000,
  /** @limit Characters in a cell. */
  cellLength: 1_000_000,
  /** @limit Characters in a row of CSV, which is also how far a quote may stay open. */
  rowLength: 4_000_000,
  /** @limit Characters in a JSON record, such as a place with all of its reviews. */
  recordLength: 64_000_000,
  /** @limit Levels of nesting in a record of JSON or Parquet. */
  jsonDepth: 32,
  /** @limit Tables in one file: members of a zip, sheets and nested lists. */
  tables: 1_000,
  /** @limit The size of a zip archive or a workbook, which is held in memory while its parts stream, in bytes. */
  archiveBytes: 200 * MB,
  /** @limit Entries in a zip archive or a workbook. */
  archiveParts: 10_000,
  /** @limit Characters of shared text in a workbook. */
  workbookTextLength: 250_000_000,
  /** @limit One row group of a Parquet file, unpacked, in bytes. */
  rowGroupBytes: 512 * MB,
  /** @limit Values in one row group of a Parquet file. */
  rowGroupValues: 50_000_000,
  /** @limit The footer that describes a Parquet file, in bytes. */
  parquetFooterBytes: 16 * MB,
};

export type TableLimits = typeof TABLE_LIMITS;

/** @limit Rows with content at the top of a file, among which the header must be. */
export const HEADER_SEARCH_ROWS = 100;

/** Stray words in a column of numbers ("call us") count as empty cells. Past this share, the column is at fault. */
export const MAX_UNREADABLE_SHARE = 0.02;

export const formatBytes = (bytes: number): string => (bytes >= MB ? `${whole(bytes / MB)} MB` : `${bytes} bytes`);

/** Short rows are padded to the table's width, so batches are cut to about this many cells. */
export const BATCH_CELLS = 100_000;

export function* inBatches<Item>(rows: readonly Item[], width: number): Generator<Item[]> {
  const size = Math.ceil(BATCH_CELLS / Math.max(1, width));
  for (let at = 0; at < rows.length; at += size) yield rows.slice(at, at + size);
}

type Limited = { file: string; limits: TableLimits };

export const tooManyColumns = ({ file, limits }: Limited, row?: number): LimitError =>
  new LimitError(`it has more than ${whole(limits.columns)} columns, the limit`, { file, row });

export const cellTooLong = ({ file, limits }: Limited, place: { row?: number; column?: string } = {}): LimitError =>
  new LimitError(`a cell is longer than ${whole(limits.cellLength)} characters, the limit`, {
    file,
    ...place,
  });

export const tooManyTables = ({ file, limits }: Limited): LimitError =>
  new LimitError(`it holds more than ${whole(limits.tables)} tables, the limit`, { file });

export const tooManyRows = ({ file, limits }: Limited): LimitError =>
  new LimitError(`it has more than ${whole(limits.rows)} rows, the limit`, { file });
