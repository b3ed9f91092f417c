import { counted } from "../../core/wording.ts";
import { rowOf } from "../engine/market.ts";
import { type Comparison, type ComparisonQuestion, compare } from "./comparison.ts";
import { addCounts, type Counts, datedMonths, noCounts, type Timeline } from "./counts.ts";
import { figuresOf } from "./figures.ts";
import type { History } from "./history.ts";
import { isIn, MONTHS_IN, type Per, parsePeriod, periodOf, type Span, UNDATED } from "./periods.ts";
import type { Shift, Trend } from "./schemas.ts";
import { findShifts, newestShiftFirst, withWords } from "./shifts.ts";
import type { Source } from "./subject.ts";
import { withDrivers } from "./themes/movement.ts";

export interface TrendOptions {
  /** Unless given, the shortest that leaves enough reviews in a period. */
  per?: Per;
  with?: "rival-shifts"[];
}

const ENOUGH_IN_A_PERIOD = 15;
const MOST_PERIODS = 40;
const FEWEST_PERIODS = 4;

function fittingPer(timeline: Timeline, months: number[]): Per {
  const reviews = months.reduce((sum, month) => sum + (timeline.get(month)?.reviews ?? 0), 0);
  const periods = (per: Per) => ((months.at(-1) ?? 0) - (months[0] ?? 0) + 1) / MONTHS_IN[per];
  const fits = (per: Per) => periods(per) <= MOST_PERIODS && reviews / periods(per) >= ENOUGH_IN_A_PERIOD;
  if (fits("month") || periods("quarter") < FEWEST_PERIODS / 2) return "month";
  return fits("quarter") || periods("year") < FEWEST_PERIODS ? "quarter" : "year";
}

function periodsOf(history: History, timeline: Timeline | undefined, per: Per, span: Span): Trend["periods"] {
  if (!timeline) return [];
  const byPeriod = new Map<string, Counts>();
  for (const month of datedMonths(timeline).filter((one) => isIn(one, span))) {
    const period = periodOf(month, per);
    byPeriod.set(
      period,
      addCounts(byPeriod.get(period) ?? noCounts(history.topics.length), timeline.get(month) as Counts),
    );
  }
  return Array.from(byPeriod, ([period, counts]) => ({ period, ...figuresOf(history, counts) }));
}

/** The shifts that began in the span. Earlier reviews give the level before, and later ones are not looked at. */
async function shiftsIn(comparison: Comparison, rows: number[]): Promise<Shift[]> {
  const { history, span } = comparison;
  const shifts = (await findShifts(history, rows, span.last)).filter(({ since }) =>
    isIn(parsePeriod(since).first, span),
  );
  return withDrivers(comparison, rows, await withWords(history, rows, shifts));
}

async function shiftsOfRivals(comparison: Comparison): Promise<Trend["rivalShifts"]> {
  const all: Trend["rivalShifts"] = [];
  for (const { id, name } of comparison.rivals.shown) {
    for (const shift of await shiftsIn(comparison, [rowOf(comparison.market, id)]))
      all.push({ ...shift, item: { id, name } });
  }
  return all.sort(newestShiftFirst);
}

/** Reviews, stars, marks and opinions over time, beside the rivals and the market. */
export async function trendOf(comparison: Comparison, options: TrendOptions): Promise<Trend> {
  const { history, subject, rivals, span, legend } = comparison;
  const [own, theirs, whole] = await Promise.all([
    history.timeline(subject.rows),
    history.timeline(rivals.rows),
    history.whole(),
  ]);
  const months = datedMonths(own).filter((month) => isIn(month, span));
  const [first = Number.POSITIVE_INFINITY] = months;
  const rough = history.roughYears.filter((year) => isIn(12 * year, { ...span, first: first - 11 }));
  const per = rough.length > 0 ? "year" : (options.per ?? fittingPer(own, months));
  const shown = { ...span, first: Math.max(span.first, months.length > 0 ? first - (first % MONTHS_IN[per]) : first) };
  const shifts = await shiftsIn(comparison, subject.rows);
  const undated = own.get(UNDATED)?.reviews ?? 0;
  const notes = [
    history.gaps.dates ?? (undated > 0 ? `Left out for want of a date: ${counted(undated, "review")}.` : undefined),
    rough.length > 0
      ? `Reviews up to ${rough.at(-1)} are dated only to about a year, so no shorter period is shown.`
      : undefined,
    history.gaps.stars,
    own.size === 0 ? `${subject.shown.name} has no ${legend.only.length > 0 ? "such " : ""}reviews.` : undefined,
  ];
  return {
    subject: subject.shown,
    rivals: rivals.shown,
    ...legend,
    per,
    features: history.topics,
    periods: periodsOf(history, own, per, shown),
    rivalPeriods: periodsOf(history, theirs, per, shown),
    marketPeriods: periodsOf(history, whole, per, shown),
    undated,
    shifts: shifts.filter(({ measure }) => measure !== "complaints"),
    complaintShifts: shifts.filter(({ measure }) => measure === "complaints"),
    rivalShifts: options.with?.includes("rival-shifts") ? await shiftsOfRivals(comparison) : undefined,
    notes: [...new Set(notes.filter((note) => note !== undefined))],
  };
}

export const trend = (source: Source, question: ComparisonQuestion & TrendOptions): Promise<Trend> =>
  trendOf(compare(source, question), question);
