import { findLevels, type Level, type Series } from "./change-points.ts";
import { type Counts, countsIn, datedMonths, isSeldomPraised, type Timeline } from "./counts.ts";
import type { History, Said, StarScale } from "./history.ts";
import { MAX_SHIFTS_WITH_WORDS } from "./limits.ts";
import { ALL_TIME, finestPeriod, isIn, monthOfDay, parsePeriod, parseSpan } from "./periods.ts";
import { commonPhrases, indexPhrases } from "./phrases.ts";
import { oncePerSentence } from "./quotes.ts";
import type { Phrase, Shift } from "./schemas.ts";

export type BareShift = Omit<Shift, "words">;

/** The smallest moves that are reported: of the scale of stars, of the mentions, and of the reviews read. */
const LEAST_MOVE = { rating: 0.05, mark: 0.05, positive: 0.1, complaints: 0.03 };
const WORDS = 4;
/** In the share of the sentences that have a phrase. */
const LEAST_GROWTH = 0.04;

/** In every series, more is better. */
interface Tracked extends Series, Pick<Shift, "feature" | "measure"> {
  /** Months, and years where the dates hold no more. */
  periods: string[];
  scale?: StarScale;
}

const onesAndZeros = (ones: number, count: number): number[] => Array<number>(count).fill(0).fill(1, 0, ones);

async function seriesOf(history: History, rows: readonly number[], until: number): Promise<Tracked[]> {
  const { topics, roughYears } = history;
  const timeline = await history.timeline(rows);
  const dated = datedMonths(timeline).filter((month) => month <= until);
  const track = (feature: string, measure: Shift["measure"], valuesIn: (counts: Counts, month: number) => number[]) => {
    const byPeriod = new Map<string, number[]>();
    for (const month of dated) {
      const [period, values] = [finestPeriod(month, roughYears), valuesIn(timeline.get(month) as Counts, month)];
      if (values.length > 0) byPeriod.set(period, (byPeriod.get(period) ?? []).concat(values));
    }
    const lists = [...byPeriod.values()];
    const sizes = lists.map(({ length }) => length);
    return {
      feature,
      measure,
      periods: [...byPeriod.keys()],
      sizes,
      values: lists.flat(),
      leastMove: LEAST_MOVE[measure],
    };
  };
  const trackRatings = async (feature: string, scale: StarScale, mark?: number): Promise<Tracked> => {
    const ratings = await history.ratings(rows, mark);
    const onScale = (rating: number) => (rating - scale.low) / (scale.high - scale.low);
    return {
      ...track(feature, mark === undefined ? "rating" : "mark", (_, month) => ratings.get(month)?.map(onScale) ?? []),
      scale,
    };
  };
  const whole = countsIn(timeline, { ...ALL_TIME, last: until }, topics.length);
  const written = topics.flatMap((feature, at) => {
    const positive = track(feature, "positive", ({ topics }) => onesAndZeros(topics[at].positive, topics[at].mentions));
    if (!isSeldomPraised(whole.topics[at])) return [positive];
    return [
      positive,
      track(feature, "complaints", ({ read, topics }) => onesAndZeros(read - topics[at].negative, read)),
    ];
  });
  const rated = await Promise.all([
    ...(history.scale ? [trackRatings("rating", history.scale)] : []),
    ...Object.entries(history.markScales).map(([name, scale], mark) => trackRatings(name, scale, mark)),
  ]);
  return [...rated, ...written];
}

function shiftBetween({ feature, measure, periods, scale }: Tracked, before: Level, after: Level): BareShift {
  const shown = ({ mean }: Level) => {
    if (scale) return scale.low + mean * (scale.high - scale.low);
    return measure === "complaints" ? 1 - mean : mean;
  };
  const extent = ({ first, end, count }: Level) => ({ from: periods[first], to: periods[end - 1], count });
  return {
    feature,
    measure,
    since: periods[after.first],
    from: shown(before),
    to: shown(after),
    better: after.mean > before.mean,
    before: extent(before),
    after: extent(after),
  };
}

/** Timelines are cached, and what is worked out from one goes when it does. */
const found = new WeakMap<Timeline, Map<number, BareShift[]>>();
const wordsFound = new WeakMap<BareShift, Phrase[]>();

export const newestShiftFirst = (a: BareShift, b: BareShift): number => b.since.localeCompare(a.since);

/** When the stars, a mark or an opinion of these items really moved, as seen in the month `until`. The newest first. */
export async function findShifts(
  history: History,
  rows: readonly number[],
  until = ALL_TIME.last,
): Promise<BareShift[]> {
  const timeline = await history.timeline(rows);
  const known = found.get(timeline) ?? new Map<number, BareShift[]>();
  const end = Math.min(until, history.dates?.last ?? 0);
  let shifts = known.get(end);
  if (shifts) return shifts;
  const family = await seriesOf(history, rows, end);
  shifts = findLevels(family)
    .flatMap((levels, at) => levels.slice(1).map((after, step) => shiftBetween(family[at], levels[step], after)))
    .sort(newestShiftFirst);
  found.set(timeline, known.set(end, shifts));
  return shifts;
}

/** The phrases that more reviews have after the shift than before it. */
function wordsOf({ topics }: History, said: readonly Said[], shift: BareShift): Phrase[] {
  const topic = shift.measure === "rating" ? undefined : topics.indexOf(shift.feature);
  const side = said.filter((one) => one.sign === (shift.better ? 1 : -1) && one.topic === (topic ?? one.topic));
  const [before, after] = [shift.before, shift.after].map((ends) => {
    const span = parseSpan(ends, ALL_TIME);
    return oncePerSentence(side.filter(({ day }) => day !== undefined && isIn(monthOfDay(day), span)));
  });
  const since = parsePeriod(shift.since).first;
  // Of a great many sentences only the newest are read, and they may not reach back so far.
  const reachesBack = said.some(({ day }) => day !== undefined && monthOfDay(day) < since);
  if (after.length === 0 || !reachesBack) return [];
  const shareBefore = indexPhrases(before).shareOf;
  const growth = after.length / shift.after.count / (before.length / shift.before.count);
  // Phrases that only grew with the rest, such as the feature's own name, say nothing of the cause.
  return commonPhrases(indexPhrases(after), {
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
  const said = wanting.length > 0 ? await history.said(rows) : [];
  for (const shift of wanting) wordsFound.set(shift, wordsOf(history, said, shift));
  return shifts.map((shift) => ({ ...shift, words: wordsFound.get(shift) ?? [] }));
}
