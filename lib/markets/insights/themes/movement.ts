import { wholeSpan } from "../comparison.ts";
import { countsIn, type Timeline } from "../counts.ts";
import type { History } from "../history.ts";
import { ALL_TIME, finestPeriod, parseSpan, type Span } from "../periods.ts";
import type { Shift, Theme } from "../schemas.ts";
import type { Reviewed } from "../subject.ts";
import { chanceOfSoMany, type Fraction } from "../uncertainty.ts";
import { withEdits } from "./edits.ts";
import { type ThemeTimeline, themesIn, themeTimeline } from "./tally.ts";

/** The last so many months are each set against all the months before them. */
const WINDOWS = [1, 3, 6, 12];
/** The chance that one answer says of any theme that it moved, or that it sets us apart, when none does. */
export const FALSE_ALARMS = 0.05;
const FEWEST_REVIEWS = 3;
/** However certain, a theme's share must change by this factor. */
const LEAST_RATIO = 2;
/** The chance below which a theme's growth is set beside a shift that is already established. */
const DRIVES = 0.01;

/** Fisher's exact test of the first share being the larger, where it is so by enough to matter. */
function chanceOfLead(first: Fraction, second: Fraction): number {
  const isLead = first[0] >= FEWEST_REVIEWS && first[0] / first[1] >= (LEAST_RATIO * second[0]) / second[1];
  return isLead ? chanceOfSoMany(first, second) : 1;
}

/** For any theme, its reviews in the span out of those that were read. */
function sharesIn(timeline: Timeline, months: ThemeTimeline, span: Span): (theme: number) => Fraction {
  const [{ read }, counts] = [countsIn(timeline, span, 0), themesIn(months, span)];
  return (theme) => [counts.get(theme)?.reviews ?? 0, read];
}

/** The themes that are new, rising or falling at the end of the span. The tests share FALSE_ALARMS (Bonferroni). */
export function themeTrends(
  history: History,
  timeline: Timeline,
  months: ThemeTimeline,
  span: Span,
): Map<number, NonNullable<Theme["trend"]>> {
  const trends = new Map<number, NonNullable<Theme["trend"]>>();
  if (!history.dates) return trends;
  const last = Math.min(span.last, history.dates.last);
  const tested = [...themesIn(months, { first: 0, last })].filter(([, { reviews }]) => reviews >= FEWEST_REVIEWS);
  const chances = new Map<number, number>();
  for (const length of WINDOWS) {
    const window = wholeSpan(history, { first: last - length + 1, last });
    const [lately, earlier] = [window, { first: 0, last: window.first - 1 }].map((one) =>
      sharesIn(timeline, months, one),
    );
    for (const [theme] of tested) {
      const [now, before] = [lately(theme), earlier(theme)];
      const [rise, fall] = [chanceOfLead(now, before), chanceOfLead(before, now)];
      if (Math.min(rise, fall) >= (chances.get(theme) ?? FALSE_ALARMS / (WINDOWS.length * tested.length))) continue;
      chances.set(theme, Math.min(rise, fall));
      trends.set(theme, {
        direction: fall < rise ? "falling" : before[0] === 0 ? "new" : "rising",
        since: finestPeriod(window.first, history.roughYears),
        reviews: now[0],
        read: now[1],
        before: { reviews: before[0], read: before[1] },
      });
    }
  }
  return trends;
}

/**
 * Gives each shift the theme whose share of the reviews changed most in its direction: a complaint that came or went,
 * or praise that came. For a shift in a topic, only that topic's themes count.
 */
export async function withDrivers(source: Reviewed, rows: readonly number[], shifts: Shift[]): Promise<Shift[]> {
  if (shifts.length === 0) return shifts;
  const { history, themeEdits } = source;
  const { all } = withEdits(history.themes, themeEdits);
  const [timeline, months] = await Promise.all([history.timeline(rows), themeTimeline(source, rows)]);
  return shifts.map((shift) => {
    const [before, after] = [shift.before, shift.after].map((ends) =>
      sharesIn(timeline, months, parseSpan(ends, ALL_TIME)),
    );
    const drivers = all.flatMap(({ id, name, sign, topic }, at) => {
      if ((shift.measure !== "rating" && topic !== shift.feature) || (sign > 0 && !shift.better)) return [];
      const [from, to] = [before(at), after(at)];
      const [more, fewer] = shift.better && sign < 0 ? [from, to] : [to, from];
      if (chanceOfLead(more, fewer) >= DRIVES) return [];
      const polarity = sign > 0 ? ("positive" as const) : ("negative" as const);
      return { id, name, polarity, reviews: to[0], from: from[0] / from[1], to: to[0] / to[1] };
    });
    const [theme] = drivers.sort((a, b) => Math.abs(b.to - b.from) - Math.abs(a.to - a.from));
    return theme ? { ...shift, theme } : shift;
  });
}
