import { unaccented } from "../../../core/words.ts";

type Order = "dayFirst" | "monthFirst";

/** A cell's day as `2025-01-31`, under each order in which it is a real date. */
export type DateReadings = Partial<Record<Order, string>>;

const LANGUAGES = ["en", "es", "fr", "de", "de-AT", "pt", "nl", "it", "id"];
const TIME = /(?:t|\b)\d{1,2}[:h]\d{2}.*$/;
/** Counted from a day that the file does not give. "ago" is also August in Spanish, and "out" October in Portuguese. */
const NO_DATE = /\bago\W*$|\bout of\b|\bgeleden\b|(?:^| )(?:hace|há|vor|il y a) /;
const DAY_MS = 86_400_000;

/** Spreadsheets count days from the end of 1899. */
export const fromSerialDay = (serial: number): Date => new Date(Math.round((serial - 25_569) * 86_400) * 1000);

function isoDay(year: string, month: number, day: number): string | undefined {
  const full = year.length === 4 ? Number(year) : Number(year) + (Number(year) < 70 ? 2000 : 1900);
  if (month < 1 || month > 12 || day < 1 || full < 1000) return undefined;
  if (day > 28 && day > (Date.UTC(full, month) - Date.UTC(full, month - 1)) / DAY_MS) return undefined;
  return `${full}-${month < 10 ? "0" : ""}${month}-${day < 10 ? "0" : ""}${day}`;
}

const certain = (day: string | undefined): DateReadings => ({ dayFirst: day, monthFirst: day });
const dayOf = (date: Date) => certain(date.toISOString().slice(0, 10));

let months: Map<string, number> | undefined;

/** Each month's names and their beginnings, such as "sept". */
function monthNames(): Map<string, number> {
  const names = new Map([
    ["mrt", 3],
    ["mrz", 3],
    ["maerz", 3],
  ]);
  for (const language of LANGUAGES) {
    const { format } = new Intl.DateTimeFormat(language, { month: "long", timeZone: "UTC" });
    for (let month = 1; month <= 12; month++) {
      const name = unaccented(format(Date.UTC(2000, month - 1, 15)).toLowerCase());
      for (let length = 3; length <= name.length; length++) names.set(name.slice(0, length), month);
    }
  }
  // It starts both juin and juillet.
  names.delete("jui");
  return names;
}

/** The digits of "hiker1985 wrote a review" are no part of its date, while those of "3may2021" are. */
const withoutHandles = (text: string): string =>
  text.replace(/(\p{L}{3,})[_-]?\d+(?=.* .* )/gu, (handle, word) => (months?.has(unaccented(word)) ? handle : ""));

function withMonthName(cell: string): DateReadings {
  if (!/\d/.test(cell) || NO_DATE.test(cell)) return {};
  months ??= monthNames();
  const text = withoutHandles(cell);
  const words = unaccented(text).match(/\p{L}{3,}/gu) ?? [];
  // Weekdays come first, and "mar." is Tuesday in French and Spanish.
  const month = words.map((word) => months?.get(word)).findLast(Boolean);
  const numbers = text.replace(/\d{1,2}:\d{2}(:\d{2}(\.\d+)?)?( ?[+-]\d{2}:?\d{2})?/, " ").match(/\d+/g) ?? [];
  if (!month || numbers.length === 0) return {};
  const [first, second] = numbers as string[];
  if (first.length === 4) return certain(isoDay(first, month, Number(second ?? 1)));
  const isYear = second?.length === 4 || (second?.length === 2 && text.replace(TIME, "").trim().endsWith(second));
  return isYear ? certain(isoDay(second, month, Number(first))) : {};
}

export function parseDate(cell: string): DateReadings {
  if (cell.length > 80) return {};
  const iso =
    /^(\d{4})[-/.年] ?(\d{1,2})(?:[-/.月] ?(\d{1,2}))?(?![\d])/.exec(cell) ?? /^(\d{4})(\d\d)(\d\d)(?:$|T)/.exec(cell);
  if (iso) return certain(isoDay(iso[1], Number(iso[2]), Number(iso[3] ?? 1)));
  if (/^\d{5}([.,]\d+)?$/.test(cell)) return dayOf(fromSerialDay(Number.parseInt(cell, 10)));
  // Unix time in seconds, or in thousandths, millionths or billionths of one.
  const seconds = /^(?:\/Date\()?([6-9]\d{8}|[12]\d{9})(?:\d{3}){0,3}(?:\.\d+|(?:[+-]\d{4})?\)\/)?$/.exec(cell)?.[1];
  if (seconds) return dayOf(new Date(Number(seconds) * 1000));
  // Amazon's "09 13, 2009", and a month alone: "03/2024".
  const [, month, day = 1, fullYear] = /^(\d\d?)(?: (\d\d?), |\/)(\d{4})$/.exec(cell) ?? [];
  if (month) return certain(isoDay(fullYear, Number(month), Number(day)));
  const text = cell.toLowerCase();
  const parts = /^(?:\p{L}+,? )?(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?:[, ][\p{L}, -]{0,8})?$/u.exec(
    text.replace(TIME, ""),
  );
  if (!parts) return withMonthName(text);
  const [, a, mark, b, year] = parts;
  const dayFirst = isoDay(year, Number(b), Number(a));
  // Nowhere that puts the month first writes dates with points.
  return mark === "." && dayFirst ? certain(dayFirst) : { dayFirst, monthFirst: isoDay(year, Number(a), Number(b)) };
}

/** One date from the cells of its year, month and day. pandas writes 2024 as `2024.0` in a column with a gap. */
export const joinDate = (parts: readonly string[]): string =>
  parts[0] && parts[1] ? parts.flatMap((part) => part.replace(/\.0$/, "") || []).join("-") : "";
