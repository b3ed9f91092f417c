import { InputError } from "../../core/errors.ts";
import { withoutPage } from "../indexing/item-ids.ts";
import { MAX_UNREADABLE_SHARE } from "../indexing/limits.ts";
import {
  isMissing,
  listsIn,
  missingIn,
  NumberColumn,
  type Numbers,
  PRICE_SIGNS,
  parseAmount,
  parseDate,
  parseNumber,
  type Row,
  readBoolean,
  readList,
  type Table,
} from "../tables/index.ts";
import { says } from "./headings.ts";
import type { ColumnKind } from "./schema.ts";

/** What a sample shows of one column. */
export interface ColumnProfile {
  name: string;
  at: number;
  kind: ColumnKind;
  /** One for each sampled row, with "" for a missing value. */
  cells: string[];
  filled: number;
  /** The values with their counts, the most common first. For a list, the values inside the cells. */
  counts: [value: string, count: number][];
  /** Different cells, as a share of all sampled rows. */
  uniqueness: number;
  meanLength: number;
  numbers?: Numbers;
  /** What a site writes in place of a price or a score. `numbers` is read without these cells. */
  placeholders?: string[];
  /** Why the column cannot be read as it stands. */
  fault?: string;
  /** A market file cannot name it: its heading is repeated, empty or too long. */
  nameless: boolean;
  personal: boolean;
}

const URL_START = /^(https?:\/\/|www\.)\S+$/i;
const EMAIL = /^[^\s@]{1,64}@[^\s@.]{1,64}\.[^\s@]{2,100}$/;
/** Under "gender", these say whom a product is for. */
const AUDIENCE = /^(men|women|unisex|kid|boy|girl|children)'?s?$/i;
const PHONE = /^(\+\d[\d ().-]{7,18}|\(?\d{3,5}\)?[ .-]\d{3,4}[ -]\d{3,4})$/;

const MOST_PRICE_BANDS = 15;
const MOST_PLACEHOLDERS = 3;

export const shareOf = <Value>(values: readonly Value[], test: (value: Value) => unknown): number =>
  values.length === 0 ? 0 : values.filter(test).length / values.length;

const spread = (cells: readonly string[]): string[] =>
  cells.filter((_, at) => at % Math.ceil(cells.length / 500) === 0);

/** Enough of a column's filled cells for a test that is slow. */
export const someOf = ({ cells }: ColumnProfile): string[] => spread(cells.filter(Boolean));

function tally(values: readonly string[]): [string, number][] {
  const counts = new Map<string, [string, number]>();
  for (const value of values) {
    const entry = counts.get(value.toLowerCase()) ?? [value, 0];
    counts.set(value.toLowerCase(), entry);
    entry[1]++;
  }
  return [...counts.values()].sort((a, b) => b[1] - a[1]);
}

function isDates(name: string, known: readonly string[]): boolean {
  const dated = (cell: string) => Object.values(parseDate(cell)).some(Boolean);
  // A bare number is a date only under a heading that says so.
  if (shareOf(known, (cell) => /^[\d.,]+$/.test(cell) && parseNumber(cell)) > 0.5 && !says(name, "date")) return false;
  // The newest may say "Yesterday", or lack their year.
  if (says(name, "date")) return shareOf(known, dated) >= (says(name, "review") ? 0.5 : 0.9);
  return shareOf(known, (cell) => (cell.length <= 45 || /\d{4}$/.test(cell)) && dated(cell)) >= 0.9;
}

function isNumbers(name: string, known: readonly string[]): boolean {
  // "Free" is a price, but not beside "Paid" alone.
  if (!says(name, "price") && known.every((cell) => /^\p{L}+$/u.test(cell))) return false;
  // Many amounts in a form that is not read are still no categories, and the draft must say that they are left out.
  const isWritten = (cell: string) => cell.length <= 40 && /\d/.test(cell) && !/^[[{]/.test(cell);
  if (says(name, "price") && new Set(known).size > MOST_PRICE_BANDS && shareOf(known, isWritten) >= 0.9) return true;
  const amounts = known.flatMap((cell) => parseAmount(cell) ?? []);
  const levels = amounts.some(({ unit }) => unit?.kind === "currency")
    ? known.filter((cell) => PRICE_SIGNS.test(cell))
    : [];
  // "256GB SSD" and "1TB HDD" are two kinds of thing, and not two sizes.
  const words = tally(amounts.flatMap(({ unit }) => (unit?.kind === "word" ? unit.key : [])));
  const strays = words.slice(1).reduce((sum, [, count]) => sum + count, 0);
  return (amounts.length + levels.length - strays) / known.length >= (says(name, "price") ? 0.5 : 0.8);
}

function kindOf(name: string, known: string[], meanLength: number): ColumnKind {
  if (known.length === 0) return "empty";
  const some = spread(known);
  if (known.every((cell) => readBoolean(cell) !== undefined)) return "boolean";
  if (shareOf(some, (cell) => URL_START.test(cell)) >= 0.8) return "url";
  if (isDates(name, some)) return "date";
  if (isNumbers(name, some)) return "number";
  const lists = some.map(readList);
  const values = lists.flat();
  const short = shareOf(values, (value) => value.length <= 40) >= 0.85;
  const most = Math.max(values.length * 0.6, values.length <= 12 ? values.length - 1 : 0);
  // Among thousands of categories, few repeat in a sample.
  const repeats = tally(values).length <= most || (says(name, "kind") && !says(name, "id"));
  const bracketed = shareOf(some, (cell) => cell[0] === "[" && cell.endsWith("]")) >= 0.9;
  // A shop's bullet points come as an array too.
  if (bracketed && shareOf(values, (value) => value.split(" ", 9).length > 8) >= 0.5) return "text";
  if (bracketed || (short && repeats && shareOf(lists, (list) => list.length > 1) >= 0.1)) return "list";
  if (short && repeats) return "category";
  return meanLength > 150 ? "text" : "label";
}

function readNumbers(table: Table, at: number, rows: readonly Row[]): Pick<ColumnProfile, "numbers" | "fault"> {
  try {
    const column = new NumberColumn(table, table.columns[at]);
    for (const { cells, number } of rows) column.add(cells[at], number);
    const numbers = column.finish();
    const { count, examples } = numbers.unreadable;
    const known = numbers.values.filter((value) => !Number.isNaN(value)).length;
    if (count <= MAX_UNREADABLE_SHARE * (known + count)) return { numbers };
    return { numbers, fault: `row ${examples[0].row}: "${examples[0].text}" is not a number.` };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { fault: `row ${error.place.row}: ${error.reason}` };
  }
}

/** "Ask for price" or "New", many times over, is no slip. Beside other measures, "Studio" may well be a value. */
function readAroundPlaceholders(
  table: Table,
  at: number,
  rows: readonly Row[],
): Pick<ColumnProfile, "numbers" | "fault" | "placeholders"> {
  const read = readNumbers(table, at, rows);
  const name = table.columns[at];
  const isQuoted = says(name, "price") || says(name, "rating") || read.numbers?.unit?.kind === "currency";
  if (!read.fault || !isQuoted) return read;
  const isWords = (cell: string) => /^\p{L}{3}\P{Sc}{0,40}$/u.test(cell) && !isMissing(cell) && !parseAmount(cell);
  const repeated = tally(rows.map(({ cells }) => cells[at]).filter(isWords)).filter(([, count]) => count > 2);
  const placeholders = repeated.slice(0, MOST_PLACEHOLDERS).map(([cell]) => cell);
  const blanks = new Set(placeholders.map((cell) => cell.toLowerCase()));
  const blanked = rows.map((row) =>
    blanks.has(row.cells[at].toLowerCase()) ? { ...row, cells: row.cells.with(at, "") } : row,
  );
  const { numbers, fault } = readNumbers(table, at, blanked);
  return fault ? read : { numbers, placeholders };
}

export function profileColumn(table: Table, at: number, rows: readonly Row[]): ColumnProfile {
  const name = table.columns[at];
  const nameless = table.columns.filter((column) => column === name).length > 1 || !name || name.length > 1000;
  const [isBlank, toList] = nameless ? [isMissing, readList] : [missingIn(table, name), listsIn(table, name)];
  const cells = rows.map((row) => (isBlank(row.cells[at]) ? "" : withoutPage(row.cells[at])));
  const known = cells.filter(Boolean);
  const meanLength = known.reduce((sum, cell) => sum + cell.length, 0) / (known.length || 1);
  const kind = kindOf(name, known, meanLength);
  const counts = tally(known);
  const namesPerson = says(name, "person") && says(name, "name") && !says(name, "reviewTitle");
  const isAudience = shareOf(known, (cell) => AUDIENCE.test(cell)) >= 0.8;
  return {
    name,
    at,
    kind,
    cells,
    filled: known.length,
    counts: kind === "list" ? tally(known.flatMap(toList)) : counts,
    uniqueness: counts.length / rows.length,
    meanLength,
    ...(kind === "number" && readAroundPlaceholders(table, at, rows)),
    nameless,
    ...(nameless && { fault: "it needs a heading of its own." }),
    personal:
      (kind !== "boolean" && !isAudience && (says(name, "personal") || namesPerson)) ||
      shareOf(known, (cell) => EMAIL.test(cell) || PHONE.test(cell)) >= 0.3,
  };
}

export const knownNumbers = ({ numbers }: ColumnProfile): number[] =>
  [...(numbers?.values ?? [])].filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);

/** The column with the highest score above 0, and the leftmost of equals. */
export function best(
  columns: readonly ColumnProfile[],
  score: (column: ColumnProfile) => number | false,
): ColumnProfile | undefined {
  const scored = columns.map((column) => ({ column, score: Number(score(column)) })).filter(({ score }) => score > 0);
  return scored.sort((a, b) => b.score - a.score)[0]?.column;
}
