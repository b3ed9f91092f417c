import Papa from "papaparse";
import { InputError, LimitError } from "../../../core/errors.ts";
import { quoted, whole } from "../../../core/wording.ts";
import { withoutDebris } from "../cells/text.ts";
import { countWanted } from "../header.ts";
import { HEADER_SEARCH_ROWS, tooManyColumns } from "../limits.ts";
import type { Grid, Reading, Row } from "../types.ts";

const SEPARATORS = ["\t", ";", ",", "|"];
/** Enough for the search for a header, though most rows be empty. */
const SAMPLE_ROWS = 5 * HEADER_SEARCH_ROWS;
const SMALL_PIECE = 512;
/** In one row. */
const MAX_REPAIRS = 10;
/** A spreadsheet may pad rows with empty cells out to its own last column. */
const MAX_SEPARATORS = 16_384;

const QUOTING_ADVICE = 'Close it, and double each quote inside a quoted cell ("").';
const NUMERIC = /^\P{L}*\d\P{L}*$/u;

interface Dialect {
  separator: string;
  /** The cells in most rows. */
  width: number;
  spaces?: RegExp;
}

function countLines(text: string, end: number): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

interface Parsed {
  data: string[][];
  errors: Papa.ParseError[];
  meta: { cursor: number };
}

/** With `more` to come, the last row may be cut short, and is left for the next call. */
const parse = (text: string, delimiter: string, more: boolean, preview = 0): Parsed =>
  new Papa.Parser({ delimiter, newline: "\n", preview }).parse(text, 0, more);

/** The separator that finds the most wanted columns, and then gives the most rows of one width. */
function chooseSeparator(sample: string, wanted: readonly string[]): { separator: string; width: number } {
  const declared = /^"?sep=(.)"?\n/i.exec(sample);
  const ranked = (declared ? [declared[1]] : SEPARATORS).map((separator) => {
    const { data, errors } = parse(sample, separator, false, SAMPLE_ROWS);
    const rows = data.filter((cells) => cells.some(Boolean)).slice(0, 2 * HEADER_SEARCH_ROWS);
    const widths = new Map<number, number>();
    for (const { length } of rows) if (length > 1) widths.set(length, (widths.get(length) ?? 0) + 1);
    const [width, agreeing] = [...widths].sort((a, b) => b[1] - a[1])[0] ?? [1, 0];
    const found = Math.max(0, ...rows.map((cells) => countWanted(cells, wanted)));
    const clean = errors.every(({ code }) => code !== "InvalidQuotes");
    return { separator, found, fit: agreeing / (rows.length || 1) - (clean ? 0 : 0.2), width };
  });
  return ranked.sort((a, b) => b.found - a.found || b.fit - a.fit || b.width - a.width)[0];
}

/**
 * Hand-typed and tab-separated files have cells such as `"Best" pizza`, whose quote only looks like an opening one.
 * The parser reads on to a later cell's quote, so each such cell is quoted properly and parsed again.
 */
function quoteStrayCell(text: string, start: number, separator: string): string | undefined {
  const lineEnd = text.indexOf("\n", start);
  const line = text.slice(start, lineEnd < 0 ? undefined : lineEnd);
  const [cell] = line.split(separator, 1);
  if (cell.split('"').length % 2 === 0) return undefined;
  return `${text.slice(0, start)}"${cell.replaceAll('"', '""')}"${text.slice(start + cell.length)}`;
}

/** In a file typed as `1, "Inn, The", 5`, the spaces that hide an opening quote from the parser. */
function spacesBeforeQuotes(sample: string, separator: string): RegExp | undefined {
  const rows = parse(sample, separator, false, SAMPLE_ROWS).data.filter((cells) => cells.length > 1);
  const spaced = rows.filter((cells) => cells.slice(1).every((cell) => cell[0] === " "));
  if (spaced.length <= rows.length / 2 || !SEPARATORS.includes(separator)) return undefined;
  return new RegExp(`(?<=[${separator}]) +(?="(?!"[^"\\n${separator}]))`, "g");
}

/**
 * A stray opening quote and an inch mark some rows down make valid CSV, with whole rows inside one cell.
 * Then each line of the row has the table's width, and the lines have their numbers in the same columns.
 */
function swallowsRows(cells: readonly string[], { separator, width }: Dialect): boolean {
  const broken = cells.findIndex((cell) => cell.includes("\n"));
  if (broken < 0 || width < 2 || !cells[broken].includes(separator)) return false;
  const bare = cells.map((cell, at) => (at === broken ? cell : cell.replaceAll(separator, "")));
  const lines = bare.join(separator).split("\n").filter(Boolean);
  const rows = lines.map((line) => line.split(separator));
  if (rows.length < 2 || rows.some(({ length }) => length !== width)) return false;
  const columns = rows[0].map((_, at) => rows.flatMap((row) => (row[at] ? NUMERIC.test(row[at]) : [])));
  if (columns.some((kinds) => kinds.length > 1 && kinds.every(Boolean))) return true;
  // In prose, a space follows a comma.
  return width > 2 && !cells[broken].includes(`${separator} `) && !columns.flat().includes(true);
}

async function* readRows(texts: AsyncIterable<string>, dialect: Dialect, reading: Reading): AsyncGenerator<Row[]> {
  const { file, limits } = reading;
  const { separator, spaces } = dialect;
  let number = 0;
  let pending = "";
  let hasStrayQuotes = false;

  function take(more: boolean): Row[] {
    const rows: Row[] = [];
    if (spaces) pending = pending.replace(spaces, "");
    for (let repairs = 0; ; repairs++) {
      const all = parse(pending, separator, more);
      // An error in a row that is still open is real only once its line has ended.
      const [first] = all.errors;
      const fault = first && (!more || pending.includes("\n", first.index)) ? first : undefined;
      const opening = (fault?.index ?? 1) - 1;
      const { data, meta } = fault ? parse(pending.slice(0, opening), separator, true) : all;
      const hasBreaksInCells = pending.includes('"') && (!more || countLines(pending, meta.cursor) > data.length);
      for (const cells of data) {
        if (hasBreaksInCells && swallowsRows(cells, dialect)) {
          const cell = quoted(cells.find((text) => text.includes("\n")) as string, 40);
          const reason = `the quote before ${cell} is closed only some rows down, and takes them all into one cell.`;
          throw new InputError(`${reason} ${QUOTING_ADVICE}`, { file, row: number + 1 });
        }
        if (cells.length > MAX_SEPARATORS) throw tooManyColumns(reading, number + 1);
        rows.push({ number: ++number, cells });
      }
      if (data.length > 0) repairs = 0;
      pending = pending.slice(meta.cursor);
      if (!fault) return rows;

      const start = opening - meta.cursor;
      const repaired =
        fault.code === "InvalidQuotes" && repairs < MAX_REPAIRS && quoteStrayCell(pending, start, separator);
      if (!repaired) {
        const reason = `the quote before ${JSON.stringify(pending.slice(start + 1, start + 41))} is not closed properly.`;
        throw new InputError(`${reason} ${QUOTING_ADVICE}`, { file, row: number + 1 });
      }
      pending = repaired;
      hasStrayQuotes = true;
    }
  }

  for await (const chunk of texts) {
    const text = withoutDebris(chunk);
    // The parser reads far ahead from each stray quote, so a file that has them is fed in small pieces.
    for (let at = 0; at < text.length; ) {
      const piece = text.slice(at, hasStrayQuotes ? at + Math.max(SMALL_PIECE, pending.length) : undefined);
      at += piece.length;
      pending += piece;
      yield take(true);
    }
    if (pending.length > limits.rowLength) {
      const reason = `the row is longer than ${whole(limits.rowLength)} characters, the limit.`;
      throw new LimitError(`${reason} Is a quote left open?`, { file, row: number + 1 });
    }
  }
  if (pending) yield take(false).map((row) => ({ ...row, isUnended: row.number === number }));
}

export function csvGrid(text: () => AsyncIterable<string>, sample: string, reading: Reading): Grid {
  const { separator, width } = chooseSeparator(sample, reading.wanted);
  const spaces = spacesBeforeQuotes(sample, separator);
  return {
    format: "csv",
    rows: () => readRows(text(), { separator, width, spaces }, reading),
    // Where a comma is the decimal mark, spreadsheets separate with semicolons.
    decimalMark: separator === "," ? "." : undefined,
  };
}
