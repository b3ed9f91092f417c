import { LimitError } from "../../core/errors.ts";
import { whole } from "../../core/wording.ts";

const MB = 1024 * 1024;

export const MAX_FILE_BYTES = 2048 * MB;

export const TABLE_LIMITS = {
  fileBytes: MAX_FILE_BYTES,
  decompressedBytes: 4096 * MB,
  /** Real tables shrink 5 to 50 times. Checked once `expansionFloor` bytes have come out. */
  expansion: 500,
  expansionFloor: 16 * MB,
  rows: 10_000_000,
  columns: 2_000,
  /** Rows times columns. */
  cells: 500_000_000,
  headingLength: 1_000,
  cellLength: 1_000_000,
  /** Also how far a quote may stay open. */
  rowLength: 4_000_000,
  jsonDepth: 32,
  /** A workbook's directory is at its end, so the file is held in memory, and so is its table of strings. */
  workbookBytes: 200 * MB,
  workbookTextLength: 250_000_000,
  workbookParts: 10_000,
};

export type TableLimits = typeof TABLE_LIMITS;

/** The header must be among this many rows with content at the top of a file. */
export const HEADER_SEARCH_ROWS = 100;

export const formatBytes = (bytes: number): string => (bytes >= MB ? `${whole(bytes / MB)} MB` : `${bytes} bytes`);

/** Short rows are padded to the table's width, so batches are cut to about this many cells. */
export const BATCH_CELLS = 100_000;

export function* inBatches<Item>(rows: readonly Item[], width: number): Generator<Item[]> {
  const size = Math.ceil(BATCH_CELLS / Math.max(1, width));
  for (let at = 0; at < rows.length; at += size) yield rows.slice(at, at + size);
}

type Limited = { file: string; limits: TableLimits };

export const tooManyColumns = ({ file, limits }: Limited, row: number): LimitError =>
  new LimitError(`it has more than ${whole(limits.columns)} columns, the limit`, { file, row });

export const cellTooLong = ({ file, limits }: Limited, place: { row?: number; column?: string } = {}): LimitError =>
  new LimitError(`a cell is longer than ${whole(limits.cellLength)} characters, the limit`, {
    file,
    ...place,
  });
