import { columnKey } from "../../core/column-key.ts";
import { InputError } from "../../core/errors.ts";
import { didYouMean } from "../../core/suggest.ts";
import { quoted } from "../../core/wording.ts";
import { parseDate } from "./cells/dates.ts";
import { HEADER_SEARCH_ROWS } from "./limits.ts";
import type { Row } from "./types.ts";

export function countWanted(cells: readonly string[], wanted: readonly string[]): number {
  if (wanted.length === 0) return 0;
  // Most of the cells that are tried are reviews, and far too long to be any of these headings.
  const longest = 2 * Math.max(...wanted.map(({ length }) => length)) + 20;
  const keys = new Set(cells.filter(({ length }) => length <= longest).map(columnKey));
  return wanted.filter((name) => keys.has(columnKey(name))).length;
}

const filled = (row: Row) => row.cells.filter(Boolean).length;
const looksLikeValue = (cell: string) => /^[^\p{L}]*\d[^\p{L}]*$/u.test(cell) || cell.length > 200;

const isDay = (cell: string) => /\d\D+\d+\D+\d/.test(cell) && Object.values(parseDate(cell)).some(Boolean);
const isFigure = (cell: string) => looksLikeValue(cell.slice(0, 200)) || isDay(cell);

/** A row is a record if it has a figure wherever the rows below have them, and a sentence or a time of day too. */
function isRecord({ cells }: Row, below: readonly Row[]): boolean {
  const overFigures = cells.filter((_, at) => below.every((row) => row.cells[at] && isFigure(row.cells[at])));
  const isWriting = (cell: string) => cell.split(" ", 9).length > 8 && !cell.includes("?");
  const isNoHeading = (cell: string, at: number) =>
    (isDay(cell) && /\d:\d\d/.test(cell)) || (isWriting(cell) && below.some((row) => isWriting(row.cells[at] ?? "")));
  const isTelling = overFigures.length > 0 || (cells.length === 1 && /[.!]/.test(cells[0]));
  return below.length > 1 && isTelling && overFigures.every(isFigure) && cells.some(isNoHeading);
}

/** The first row with the most wanted columns, or else the first that is about as full as the rows below it. A table may have none. */
export function findHeader(top: readonly Row[], wanted: readonly string[]): Row {
  const rows = top.slice(0, HEADER_SEARCH_ROWS);
  const found = rows.map((row) => countWanted(row.cells, wanted));
  const most = Math.max(...found);
  const candidates = rows.filter((_, at) => found[at] === most);
  const usual = top.map(filled).sort((a, b) => a - b)[Math.floor(top.length * 0.75)];
  const isFull = (row: Row) => filled(row) > usual / 2;
  const isWords = (row: Row) => row.cells.filter(looksLikeValue).length < filled(row) / 2;
  // "Exported:, 1 May" in a narrow table is as full as a header, but a fuller row of words follows it.
  const isLabel = (row: Row) => filled(row) < usual && (/^#|:$/.test(row.cells[0]) || !isWords(row));
  const header = candidates.find((row) => isFull(row) && !isLabel(row)) ?? candidates[0];
  const isHeadless = most === 0 && header === top[0] && isRecord(header, top.slice(1));
  return isHeadless ? { number: 0, cells: header.cells.map(() => "") } : header;
}

export function nameColumns(header: Row, top: readonly Row[]): string[] {
  const lastFilled = (row: Row) => row.cells.findLastIndex(Boolean) + 1;
  const used = Math.max(...top.filter((row) => row.number >= header.number).map(lastFilled));
  return header.cells.slice(0, used).map((name, at) => name.replace(/\s+/g, " ") || `column ${at + 1}`);
}

export function findColumn(columns: readonly string[], name: string, file: string): number | undefined {
  const positions = (matches: (column: string) => boolean) =>
    columns.flatMap((column, at) => (matches(column) ? [at] : []));
  const exact = positions((column) => column === name);
  const key = columnKey(name);
  const matching = exact.length > 0 ? exact : positions((column) => columnKey(column) === key);
  if (matching.length > 1) {
    const which = matching.map((at) => at + 1).join(" and ");
    throw new InputError(`columns ${which} both have this heading. Rename one.`, { file, column: name });
  }
  return matching[0];
}

const NAMES_SHOWN = 30;

/** The reason for an error about a column, a sheet or a member that is not there. */
export function noSuch(kind: string, name: string, names: readonly string[]): string {
  const shown = names.slice(0, NAMES_SHOWN).map((other) => other.slice(0, 60));
  const more = names.length > shown.length ? `, and ${names.length - shown.length} more` : "";
  const missing = kind === "column" ? "such column" : `${kind} ${quoted(name)}`;
  return `there is no ${missing}.${didYouMean(name, names)} The ${kind}s are: ${shown.join(", ")}${more}.`;
}

export const missingColumn = (columns: readonly string[], name: string, file: string): InputError =>
  new InputError(noSuch("column", name, columns), { file, column: name });
