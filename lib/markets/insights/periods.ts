import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/wording.ts";

/* Time is counted in whole months since the year 0. */

export const MONTHS_IN = { month: 1, quarter: 3, year: 12 } as const;
/** How rough a date is that holds no more than its month or its year. */
export const DAYS_IN = { month: 7, year: 365 } as const;
export type Per = keyof typeof MONTHS_IN;

/** The month of a review without a date. It lies in no span but ALL_TIME. */
export const UNDATED = -1;

/** Both ends are included. */
export interface Span {
  first: number;
  last: number;
}

export const ALL_TIME: Span = { first: UNDATED, last: Number.POSITIVE_INFINITY };

const DAY_MS = 86_400_000;
const MONTH_NAMES = "January February March April May June July August September October November December".split(" ");

export const isIn = (month: number, { first, last }: Span): boolean => month >= first && month <= last;

export const dayText = (day: number): string => new Date(day * DAY_MS).toISOString().slice(0, 10);

export function monthOfDay(day: number): number {
  const date = new Date(day * DAY_MS);
  return date.getUTCFullYear() * 12 + date.getUTCMonth();
}

/** `2025`, `2025-Q1` or `2025-03`. */
export function periodOf(month: number, per: Per = "month"): string {
  const year = String(Math.floor(month / 12)).padStart(4, "0");
  if (per === "year") return year;
  const within = Math.floor((month % 12) / MONTHS_IN[per]) + 1;
  return `${year}-${per === "quarter" ? `Q${within}` : String(within).padStart(2, "0")}`;
}

export function parsePeriod(period: string): Span {
  const [, year, quarter, month] = /^(\d{4})(?:[- ]?Q([1-4])|-(0?[1-9]|1[0-2]))?$/i.exec(period.trim()) ?? [];
  if (!year) throw new InputError(`${quoted(period)} is not a period. Write 2025, 2025-Q1 or 2025-03.`);
  const length = month ? 1 : quarter ? 3 : 12;
  const first = Number(year) * 12 + (Number(month ?? quarter ?? 1) - 1) * length;
  return { first, last: first + length - 1 };
}

/** An end that is left out is that of `whole`. */
export function parseSpan({ from, to }: { from?: string; to?: string }, whole: Span): Span {
  if (!from && !to) return ALL_TIME;
  const first = from ? parsePeriod(from).first : undefined;
  const last = to ? parsePeriod(to).last : Math.max(whole.last, first ?? 0);
  if (first !== undefined && first > last) throw new InputError(`The period from ${from} to ${to} runs backwards.`);
  return { first: first ?? Math.min(whole.first, last), last };
}

/** The span of the same length that ends just before this one. */
export const spanBefore = ({ first, last }: Span): Span => ({
  first: Math.max(0, 2 * first - last - 1),
  last: first - 1,
});

/** The shortest period around a month that the dates allow to be named. */
export const finestPeriod = (month: number, roughYears: readonly number[]): string =>
  periodOf(month, roughYears.includes(Math.floor(month / 12)) ? "year" : "month");

/** An end that falls in a rough year takes in all of that year. */
export const spanEnds = ({ first, last }: Span, roughYears: readonly number[]): { from: string; to: string } => ({
  from: finestPeriod(first, roughYears),
  to: finestPeriod(last, roughYears),
});

/** `March 2025`, `Q1 2025` or `2025`. */
export function periodText(period: string, length?: "short"): string {
  const [year, part] = period.split("-");
  const name = MONTH_NAMES[Number(part) - 1]?.slice(0, length && 3) ?? part;
  return name ? `${name} ${year}` : year;
}

export const spanText = ({ from, to }: { from: string; to: string }): string =>
  from === to ? periodText(from) : `${periodText(from)} to ${periodText(to)}`;
