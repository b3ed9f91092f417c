import { findLevels, type Level, type Series } from "./change-points.ts";
import { type Counts, countsIn, datedMonths, isSeldomPraised, type Timeline } from "./counts.ts";
import type { History, Said } from "./history.ts";
import { MAX_SHIFTS_WITH_WORDS } from "./limits.ts";
import { ALL_TIME, isIn, monthOfDay, parseSpan, periodOf } from "./periods.ts";
import { commonPhrases, phraseShares } from "./phrases.ts";
import { isSure, oncePerSentence } from "./quotes.ts";
import type { Phrase, Shift } from "./schemas.ts";

export type BareShift = Omit<Shift, "words">;

/** The smallest moves that are reported: of the scale of stars, of the mentions, and of all reviews. */
const LEAST_MOVE = { rating: 0.05, positive: 0.1, complaints: 0.03 };
const WORDS = 4;
/** In the share of the sentences that have a phrase. */
const LEAST_GROWTH = 0.04;

/** In every series, more is better. */
interface Tracked extends Series, Pick<Shift, "feature" | "measure"> {
  months: number[];
}

const onesAndZeros = (ones: number, count: number): number[] => Array<number>(count).fill(0).fill(1, 0, ones);

function seriesOf({ topics, scale }: History, timeline: Timeline, ratings: Map<number, number[]>): Tracked[] {
  const dated = datedMonths(timeline);
  const track = (feature: string, measure: Shift["measure"], valuesIn: (counts: Counts, month: number) => number[]) => {
    const byMonth = dated.map((month) => valuesIn(timeline.get(month) as Counts, month));
    const months = dated.filter((_, at) => byMonth[at].length > 0);
    const sizes = byMonth.map(({ length }) => length).filter(Boolean);
    return { feature, measure, months, sizes, values: byMonth.flat(), leastMove: LEAST_MOVE[measure] };
  };
  const whole = countsIn(timeline, ALL_TIME, topics.length);
  const family = topics.flatMap((feature, at) => {
    const positive = track(feature, "positive", ({ topics }) => onesAndZeros(topics[at].positive, topics[at].mentions));
    if (!isSeldomPraised(whole.topics[at])) return [positive];
    return [
      positive,
      track(feature, "complaints", ({ reviews, topics }) => onesAndZeros(reviews - topics[at].negative, reviews)),
    ];
  });
  if (!scale) return family;
  const onScale = (rating: number) => (rating - scale.low) / (scale.high - scale.low);
  return [track("rating", "rating", (_, month) => ratings.get(month)?.map(onScale) ?? []), ...family];
}

function shiftBetween(
  { scale }: History,
  { feature, measure, months }: Tracked,
  before: Level,
  after: Level,
): BareShift {
  const shown = ({ mean }: Level) => {
    if (measure === "rating" && scale) return scale.low + mean * (scale.high - scale.low);
    return measure === "complaints" ? 1 - mean : mean;
  };
  const extent = ({ first, end, count }: Level) => ({
    from: periodOf(months[first]),
    to: periodOf(months[end - 1]),
    count,
  });
  return {
    feature,
    measure,
    since: periodOf(months[after.first]),
    from: shown(before),
    to: shown(after),
    better: after.mean > before.mean,
    before: extent(before),
    after: extent(after),
  };
}

/** Timelines are cached, and what is worked out from one goes when it does. */
const found = new WeakMap<Timeline, BareShift[]>();
const wordsFound = new WeakMap<BareShift, Phrase[]>();

export const newestShiftFirst = (a: BareShift, b: BareShift): number => b.since.localeCompare(a.since);

/** When the stars or an opinion of these items really moved, the newest first. */
export async function findShifts(history: History, rows: readonly number[]): Promise<BareShift[]> {
  const timeline = await history.timeline(rows);
  const known = found.get(timeline);
  if (known) return known;
  const family = seriesOf(history, timeline, await history.ratings(rows));
  const shifts = findLevels(family)
    .flatMap((levels, at) =>
      levels.slice(1).map((after, step) => shiftBetween(history, family[at], levels[step], after)),
    )
    .sort(newestShiftFirst);
  found.set(timeline, shifts);
  return shifts;
}

/** The phrases that more reviews have after the shift than before it. */
function wordsOf({ topics }: History, sure: readonly Said[], shift: BareShift): Phrase[] {
  const topic = shift.measure === "rating" ? undefined : topics.indexOf(shift.feature);
  const side = sure.filter((one) => one.sign === (shift.better ? 1 : -1) && one.topic === (topic ?? one.topic));
  const [before, after] = [shift.before, shift.after].map((ends) => {
    const span = parseSpan(ends, ALL_TIME);
    return oncePerSentence(side.filter(({ day }) => day !== undefined && isIn(monthOfDay(day), span)));
  });
  // Of a great many sentences only the newest are read, and they may not reach back so far.
  const reachesBack = sure.some(({ day }) => day !== undefined && periodOf(monthOfDay(day)) < shift.since);
  if (after.length === 0 || !reachesBack) return [];
  const shareBefore = phraseShares(before);
  const growth = after.length / shift.after.count / (before.length / shift.before.count);
  // Phrases that only grew with the rest, such as the feature's own name, say nothing of the cause.
  return commonPhrases(after, {
    most: WORDS,
    usual: (phrase) => shareBefore(phrase) / Math.min(1, growth) + LEAST_GROWTH,
  });
}

/** `shifts` has the newest first. */
export async function withWords(
  history: History,
  rows: readonly number[],
  shifts: readonly BareShift[],
): Promise<Shift[]> {
  const wanting = shifts.slice(0, MAX_SHIFTS_WITH_WORDS).filter((shift) => !wordsFound.has(shift));
  const sure = wanting.length > 0 ? (await history.said(rows)).filter(isSure) : [];
  for (const shift of wanting) wordsFound.set(shift, wordsOf(history, sure, shift));
  return shifts.map((shift) => ({ ...shift, words: wordsFound.get(shift) ?? [] }));
}
