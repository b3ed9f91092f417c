import { counted } from "../../core/wording.ts";
import { rowOf } from "../engine/market.ts";
import { addCounts, type Counts, datedMonths, noCounts, spanOf, type Timeline } from "./counts.ts";
import { figuresOf } from "./figures.ts";
import type { History } from "./history.ts";
import { MONTHS_IN, type Per, periodOf, type Span, UNDATED } from "./periods.ts";
import type { Rival, Trend } from "./schemas.ts";
import { findShifts, newestShiftFirst, withWords } from "./shifts.ts";
import { type RivalsQuestion, rivalsOf, type Source, type SubjectQuestion, subjectOf } from "./subject.ts";

export interface TrendQuestion extends SubjectQuestion, RivalsQuestion {
  /** Unless given, the shortest that leaves enough reviews in a period. */
  per?: Per;
  with?: "rival-shifts"[];
}

const ENOUGH_IN_A_PERIOD = 15;
const MOST_PERIODS = 40;
const FEWEST_PERIODS = 4;

function fittingPer(timeline: Timeline): Per {
  const { first = 0, last = 0 } = spanOf(timeline) ?? {};
  const reviews = datedMonths(timeline).reduce((sum, month) => sum + (timeline.get(month)?.reviews ?? 0), 0);
  const periods = (per: Per) => (last - first + 1) / MONTHS_IN[per];
  const fits = (per: Per) => periods(per) <= MOST_PERIODS && reviews / periods(per) >= ENOUGH_IN_A_PERIOD;
  if (fits("month") || periods("quarter") < FEWEST_PERIODS / 2) return "month";
  return fits("quarter") || periods("year") < FEWEST_PERIODS ? "quarter" : "year";
}

/** From the period in which `since` begins. */
function periodsOf(history: History, timeline: Timeline | undefined, per: Per, since?: Span): Trend["periods"] {
  if (!timeline || !since) return [];
  const first = since.first - (since.first % MONTHS_IN[per]);
  const byPeriod = new Map<string, Counts>();
  for (const month of datedMonths(timeline).filter((one) => one >= first)) {
    const period = periodOf(month, per);
    byPeriod.set(
      period,
      addCounts(byPeriod.get(period) ?? noCounts(history.topics.length), timeline.get(month) as Counts),
    );
  }
  return Array.from(byPeriod, ([period, counts]) => ({ period, ...figuresOf(history, counts) }));
}

async function shiftsOfRivals({ market, history }: Source, rivals: Rival[]): Promise<Trend["rivalShifts"]> {
  const all: Trend["rivalShifts"] = [];
  for (const { id, name } of rivals) {
    const rows = [rowOf(market, id)];
    for (const shift of await withWords(history, rows, await findShifts(history, rows)))
      all.push({ ...shift, item: { id, name } });
  }
  return all.sort(newestShiftFirst);
}

/** Reviews, stars and opinions over time, beside the rivals and the market. */
export async function trend(source: Source, question: TrendQuestion): Promise<Trend> {
  const { market, history } = source;
  const subject = subjectOf(market, question);
  const rivals = rivalsOf(source, subject, question);
  const [own, theirs] = await Promise.all([history.timeline(subject.rows), history.timeline(rivals.rows)]);
  const { per = fittingPer(own) } = question;
  const span = spanOf(own);
  const shifts = await withWords(history, subject.rows, await findShifts(history, subject.rows));
  const undated = own.get(UNDATED)?.reviews ?? 0;
  const notes = [
    history.gaps.dates ?? (undated > 0 ? `Left out for want of a date: ${counted(undated, "review")}.` : undefined),
    history.gaps.stars,
    own.size === 0 ? `${subject.shown.name} has no reviews.` : undefined,
  ];
  return {
    subject: subject.shown,
    rivals: rivals.shown,
    scale: history.scale,
    per,
    features: history.topics,
    periods: periodsOf(history, own, per, span),
    rivalPeriods: periodsOf(history, theirs, per, span),
    marketPeriods: periodsOf(history, history.whole, per, span),
    undated,
    shifts: shifts.filter(({ measure }) => measure !== "complaints"),
    complaintShifts: shifts.filter(({ measure }) => measure === "complaints"),
    rivalShifts: question.with?.includes("rival-shifts") ? await shiftsOfRivals(source, rivals.shown) : undefined,
    notes: [...new Set(notes.filter((note) => note !== undefined))],
  };
}
