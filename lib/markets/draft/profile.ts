import { InputError } from "../../core/errors.ts";
import { withoutPage } from "../indexing/read-items/item-ids.ts";
import { parseRating } from "../indexing/read-reviews/ratings.ts";
import * as tables from "../tables/index.ts";
import type { ColumnKind } from "./schema.ts";

/** The forms that a cell can have. The scorer is fitted on these, so a change calls for `npm run train:drafts`. */
const SHAPES = {
  amount: tables.parseAmount,
  boolean: (cell) => tables.readBoolean(cell) !== undefined,
  date: (cell) => Object.values(tables.parseDate(cell)).some(Boolean),
  age: tables.parseAge,
  rating: (cell) => cell.length <= 40 && parseRating(cell) <= 100,
  bareNumber: (cell) => /^-?[\d.,]+$/.test(cell),
  fineDecimal: (cell) => /^-?\d+[.,]\d{4,}$/.test(cell),
  money: (cell) => cell.length <= 40 && /\p{Sc}/u.test(cell),
  url: (cell) => /^(?:https?:\/\/|www\.|\/)\S+$/i.test(cell),
  picture: (cell) => /\.(?:jpe?g|png|webp|gif)\b/i.test(cell),
  contact: (cell) => /^(?:[^\s@]+@[^\s@.]+\.\S+|\+\d[\d ().-]{7,18}|\(?\d{3,5}\)?[ .-]\d{3,4}[ -]\d{3,4})$/.test(cell),
  digits: (cell) => /\d/.test(cell),
  words: (cell) => /\p{L}{2}/u.test(cell),
  code: (cell) => /^[\w:/=.-]+$/.test(cell) && /\d/.test(cell) && /[a-z]/i.test(cell),
  spaced: (cell) => cell.includes(" "),
  titleCase: (cell) => /^\p{Lu}/u.test(cell) && !/ \p{Ll}.* \p{Ll}/u.test(cell),
  sentence: (cell) => /(?: \p{Ll}\S*){3}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}\p{sc=Hangul} ]{12}/u.test(cell),
  bracketed: (cell) => /^[[{]/.test(cell),
} satisfies Record<string, (cell: string) => unknown>;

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
  /** The number of different cells. */
  distinct: number;
  meanLength: number;
  /** The share of the filled cells that have each form. */
  shapes: Record<keyof typeof SHAPES, number>;
  numbers?: tables.Numbers;
  /** What a site writes in place of a number, such as "Ask us". `numbers` is read without these cells. */
  placeholders?: string[];
  /** Why the column cannot be read as numbers, though most of it is. */
  fault?: string;
  /** A market file cannot name it: its heading is repeated, empty or too long. */
  nameless: boolean;
}

const MOST_PLACEHOLDERS = 3;

export const shareOf = <Value>(values: readonly Value[], test: (value: Value, at: number) => unknown): number =>
  values.filter(test).length / (values.length || 1);

/** At most `count` values, from all along the list. */
export const spread = <Value>(values: readonly Value[], count: number): Value[] =>
  values.filter((_, at) => at % Math.ceil(values.length / count) === 0);

export const knownNumbers = ({ numbers }: ColumnProfile): number[] =>
  [...(numbers?.values ?? [])].filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);

export function tally(values: readonly string[]): [string, number][] {
  const counts = new Map<string, [string, number]>();
  for (const value of values) {
    const entry = counts.get(value.toLowerCase()) ?? [value, 0];
    counts.set(value.toLowerCase(), entry);
    entry[1]++;
  }
  return [...counts.values()].sort((a, b) => b[1] - a[1]);
}

function kindOf(known: string[], shapes: ColumnProfile["shapes"], meanLength: number): ColumnKind {
  if (known.length === 0) return "empty";
  const odd = shapes.boolean > 0.8 ? known.filter((cell) => !SHAPES.boolean(cell)) : known;
  if (tables.areStrays(odd.length, known.length - odd.length) && !odd.some(SHAPES.amount)) return "boolean";
  if (shapes.url >= 0.8) return "url";
  if (shapes.date >= 0.7 && shapes.bareNumber < 0.5 && meanLength < 80) return "date";
  const some = spread(known, 500);
  // "256GB SSD" and "1TB HDD" are two kinds of thing, and not two sizes.
  const units = tally(
    some
      .flatMap((cell) => tables.parseAmount(cell)?.unit ?? [])
      .flatMap(({ kind, key }) => (kind === "word" ? key : [])),
  );
  const mixed = units.slice(1).reduce((sum, [, count]) => sum + count, 0) / some.length;
  if (shapes.digits > 0 && shapes.amount - mixed >= (shapes.money > 0.5 ? 0.3 : 0.7)) return "number";
  const lists = some.map(tables.readList);
  const values = lists.flat();
  const repeats = shareOf(values, ({ length }) => length <= 40) >= 0.85 && tally(values).length < 0.7 * values.length;
  // A sentence has commas too, but clauses between them.
  const isProse =
    shapes.bracketed < 0.9 &&
    values.length > some.length &&
    shareOf(values, (value) => value.split(" ").length > 3) > 0.25;
  if (repeats && !isProse)
    return shapes.bracketed > 0.9 || shareOf(lists, ({ length }) => length > 1) >= 0.1 ? "list" : "category";
  return meanLength > 150 ? "text" : "label";
}

function readNumbers(table: tables.Table, at: number, rows: readonly tables.Row[], placeholders?: string[]) {
  const blanks = new Set(placeholders?.map((cell) => cell.toLowerCase()));
  try {
    const column = new tables.NumberColumn(table, table.columns[at]);
    for (const { cells, number } of rows) column.add(blanks.has(cells[at].toLowerCase()) ? "" : cells[at], number);
    const numbers = column.finish();
    const { count, examples } = numbers.unreadable;
    if (tables.areStrays(count, numbers.values.filter(Number.isFinite).length)) return { numbers, placeholders };
    return { fault: `row ${examples[0].row}: "${examples[0].text}" is not a number.` };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { fault: `row ${error.place.row}: ${error.reason}` };
  }
}

export function profileColumn(table: tables.Table, at: number, rows: readonly tables.Row[]): ColumnProfile {
  const name = table.columns[at];
  const nameless = table.columns.filter((column) => column === name).length > 1 || !name || name.length > 1000;
  const isBlank = nameless ? tables.isMissing : tables.missingIn(table, name);
  const cells = rows.map((row) => (isBlank(row.cells[at]) ? "" : withoutPage(row.cells[at])));
  const known = cells.filter(Boolean);
  const some = spread(known, 100).map((cell) => cell.slice(0, 200));
  const shares = Object.entries(SHAPES).map(([shape, test]) => [shape, shareOf(some, test)]);
  const shapes: ColumnProfile["shapes"] = Object.fromEntries(shares);
  const meanLength = known.reduce((sum, cell) => sum + cell.length, 0) / (known.length || 1);
  const kind = kindOf(known, shapes, meanLength);
  const whole = tally(known);
  const counts = kind === "list" && !nameless ? tally(known.flatMap(tables.listsIn(table, name))) : whole;
  const profile = {
    name,
    at,
    kind,
    cells,
    filled: known.length,
    counts,
    distinct: whole.length,
    meanLength,
    shapes,
    nameless,
  };
  if (nameless || (kind !== "number" && !(shapes.money > 0.5 && shapes.digits > 0.5))) return profile;
  const read = readNumbers(table, at, rows);
  if (!read.fault) return { ...profile, ...read };
  const words = whole.flatMap(([cell]) => (/^\p{L}\P{Sc}{0,40}$/u.test(cell) && !SHAPES.amount(cell) ? cell : []));
  return { ...profile, ...readNumbers(table, at, rows, words.slice(0, MOST_PLACEHOLDERS)) };
}
