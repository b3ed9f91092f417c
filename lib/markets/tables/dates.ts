import { InputError } from "../../core/errors.ts";
import type { Table } from "./types.ts";

type Order = "dayFirst" | "monthFirst";

/** A cell's day as `2025-01-31`, under each order in which it is a real date. */
export type DateReadings = Partial<Record<Order, string>>;

const MONTHS = [
  "jan|ene",
  "feb|fév|fev",
  "mar|mär|mrz",
  "apr|avr|abr",
  "may|mai",
  "jun|juin",
  "jul|juil",
  "aug|aoû|ago",
  "sep",
  "oct|okt",
  "nov",
  "dec|dez|déc|dic",
].map((starts) => new RegExp(`^(?:${starts})`));
const TIME = /(?:t|\b)\d{1,2}:\d{2}.*$/;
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

function withMonthName(text: string): DateReadings {
  const words = text.match(/\p{L}{3,}/gu) ?? [];
  // Weekdays come first, and some start like a month: mardi, martes.
  const month = words.map((word) => MONTHS.findIndex((name) => name.test(word)) + 1).findLast(Boolean);
  const numbers = text.replace(/\d{1,2}:\d{2}(:\d{2}(\.\d+)?)?( ?[+-]\d{2}:?\d{2})?/, " ").match(/\d+/g) ?? [];
  if (!month || numbers.length === 0) return {};
  const [first, second] = numbers as string[];
  if (first.length === 4) return certain(isoDay(first, month, Number(second ?? 1)));
  return second?.length === 2 || second?.length === 4 ? certain(isoDay(second, month, Number(first))) : {};
}

export function parseDate(cell: string): DateReadings {
  if (cell.length > 80) return {};
  const iso =
    /^(\d{4})[-/.年] ?(\d{1,2})(?:[-/.月] ?(\d{1,2}))?(?![\d])/.exec(cell) ?? /^(\d{4})(\d\d)(\d\d)(?:$|T)/.exec(cell);
  if (iso) return certain(isoDay(iso[1], Number(iso[2]), Number(iso[3] ?? 1)));
  if (/^\d{5}([.,]\d+)?$/.test(cell)) return dayOf(fromSerialDay(Number.parseInt(cell, 10)));
  if (/^\d{9,10}(\.\d+)?$/.test(cell)) return dayOf(new Date(Number(cell) * 1000));
  if (/^\d{12,13}$/.test(cell)) return dayOf(new Date(Number(cell)));
  const text = cell.toLowerCase();
  const parts = /^(?:\p{L}+,? )?(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(\d{4}|\d{2})[, ]*$/u.exec(text.replace(TIME, ""));
  if (!parts) return withMonthName(text);
  const [, a, mark, b, year] = parts;
  const dayFirst = isoDay(year, Number(b), Number(a));
  // Nowhere that puts the month first writes dates with points.
  return mark === "." && dayFirst ? certain(dayFirst) : { dayFirst, monthFirst: isoDay(year, Number(a), Number(b)) };
}

const provenOrder = ({ dayFirst, monthFirst }: DateReadings): Order | undefined =>
  dayFirst && !monthFirst ? "dayFirst" : monthFirst && !dayFirst ? "monthFirst" : undefined;

/** With this many dates read and none in doubt, the column is taken to need no order. */
const CERTAIN_AFTER = 2000;

async function findOrder(table: Table, column: number): Promise<{ order: Order; text: string } | undefined> {
  let dates = 0;
  let doubt = false;
  for await (const rows of table.batches()) {
    for (const { cells } of rows) {
      const readings = parseDate(cells[column]);
      const order = provenOrder(readings);
      if (order) return { order, text: cells[column] };
      doubt ||= readings.dayFirst !== readings.monthFirst;
      if (readings.dayFirst && ++dates >= CERTAIN_AFTER && !doubt) return undefined;
    }
  }
  return undefined;
}

/**
 * Reads ahead until a cell such as 25/03/2024 settles day and month for the column, so call it before the main pass.
 * The reader gives a day as `2025-01-31`, or undefined for a cell that is no date. It throws where the day is in doubt.
 */
export async function dateReader(
  table: Table,
  name: string,
): Promise<(cell: string, row: number) => string | undefined> {
  let settled = await findOrder(table, table.indexOf(name));
  return (cell, row) => {
    const readings = parseDate(cell);
    if (readings.dayFirst === readings.monthFirst) return readings.dayFirst;
    const order = provenOrder(readings);
    if (order) settled ??= { order, text: cell };
    const day = settled && readings[settled.order];
    if (day) return day;
    const reason = settled
      ? `"${cell}" and "${settled.text}" put day and month in different orders`
      : `"${cell}" may be ${readings.dayFirst} or ${readings.monthFirst}, and no other date in the column settles it`;
    throw new InputError(`${reason}. Write the dates as year-month-day.`, { file: table.file, row, column: name });
  };
}
