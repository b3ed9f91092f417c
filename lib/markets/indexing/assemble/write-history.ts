import { countUntil } from "../../engine/columns/sections.ts";
import { NO_ITEM } from "../../engine/tally.ts";
import type { Timeline } from "../../insights/counts.ts";
import type { History } from "../../insights/history.ts";
import {
  countReview,
  type HistoryFileName,
  NO_DATE,
  packReviews,
  packSentences,
  packSummary,
  type ReviewShard,
  type SentenceShard,
} from "../../insights/history-files.ts";
import { DAYS_IN, monthOfDay } from "../../insights/periods.ts";
import { needsOf, type ReviewSpec } from "../../reviews/spec.ts";
import { GrowableArray } from "../growable-array.ts";
import { REVIEWS_IN_A_SHARD } from "../limits.ts";
import type { MinedArrays } from "../mine/parts.ts";
import type { Plan, ReviewDetails } from "../plan.ts";
import { CUSTOMER, NO_DAY } from "../read-reviews/distinct-reviews.ts";

export type HistoryFile = [name: HistoryFileName, bytes: Uint8Array];

export type PlannedReviews = NonNullable<Plan["reviews"]>;
type PlacedPart = MinedArrays & { first: number };

const NO_DETAILS: ReviewDetails = { attributes: [], marks: [] };

export const opinionNames = (spec: ReviewSpec): string[] =>
  spec.features.filter(({ opinion }) => opinion).map(({ name }) => name);

/** The positions of the reviews, item by item. */
function reviewsByItem({ perReview, counts }: PlannedReviews): { starts: Uint32Array; positions: Uint32Array } {
  const starts = new Uint32Array(counts.length + 1);
  for (const item of perReview.items) if (item !== NO_ITEM) starts[item + 1]++;
  for (let item = 0; item < counts.length; item++) starts[item + 1] += starts[item];
  const positions = new Uint32Array(starts[counts.length]);
  const next = starts.slice();
  for (let position = 0; position < perReview.items.length; position++) {
    if (perReview.items[position] !== NO_ITEM) positions[next[perReview.items[position]]++] = position;
  }
  return { starts, positions };
}

/** The items of one shard, from the row `first` on, and their reviews. */
export interface ShardPlan extends Pick<ReviewShard, "reviewStarts" | "positions"> {
  first: number;
}

export function* shardsOf(planned: PlannedReviews): Generator<ShardPlan> {
  const { starts, positions } = reviewsByItem(planned);
  for (let first = 0, end = 1; first < planned.counts.length; first = end++) {
    while (end < planned.counts.length && starts[end + 1] - starts[first] <= REVIEWS_IN_A_SHARD) end++;
    const reviewStarts = starts.subarray(first, end + 1).map((start) => start - starts[first]);
    yield { first, reviewStarts, positions: positions.subarray(starts[first], starts[end]) };
  }
}

/** Gathers the reviews at these positions. `topicOf` gives each need's topic, or -1. */
function gatherShard(
  { perReview, details: { attributes, marks } = NO_DETAILS }: PlannedReviews,
  parts: readonly PlacedPart[],
  topicOf: readonly number[],
  positions: Uint32Array,
): { reviews: Omit<ReviewShard, "reviewStarts">; sentences: SentenceShard } {
  const count = positions.length;
  const [opinionStarts, textStarts] = [new Uint32Array(count + 1), new Uint32Array(count + 1)];
  const languages = new Uint16Array(count);
  const [topics, signs] = [new GrowableArray(Uint16Array), new GrowableArray(Int16Array)];
  const [lines, clarities] = [new GrowableArray(Uint16Array), new GrowableArray(Uint8Array)];
  const texts: Uint8Array[] = [];
  for (let review = 0; review < count; review++) {
    const position = positions[review];
    const part = parts[countUntil(parts.length, (at) => parts[at].first > position) - 1];
    const at = position - part.first;
    languages[review] = part.languages[at];
    for (let mention = part.starts[at]; mention < part.starts[at + 1]; mention++) {
      if (topicOf[part.needs[mention]] < 0) continue;
      topics.push(topicOf[part.needs[mention]]);
      signs.push(part.signs[mention]);
      lines.push(part.lines[mention]);
      clarities.push(part.clarities[mention]);
    }
    opinionStarts[review + 1] = topics.length;
    texts.push(part.text.subarray(part.textStarts[at], part.textStarts[at + 1]));
    textStarts[review + 1] = textStarts[review] + texts[review].length;
  }
  const text = new Uint8Array(textStarts[count]);
  for (let review = 0; review < count; review++) text.set(texts[review], textStarts[review]);
  const inTurn = (columns: ArrayLike<number>[]) =>
    Array.from(positions).flatMap((at) => columns.map((cells) => cells[at]));
  return {
    reviews: {
      positions,
      days: Int32Array.from(positions, (at) => (perReview.days[at] === NO_DAY ? NO_DATE : perReview.days[at])),
      precisions: Uint16Array.from(positions, (at) => perReview.precisions?.[at] ?? 1),
      ratings: Float32Array.from(positions, (at) => perReview.ratings[at]),
      copies: Uint8Array.from(positions, (at) => (perReview.flags[at] & CUSTOMER ? 0 : 1)),
      read: Uint8Array.from(texts, ({ length }) => Math.sign(length)),
      attributes: Uint16Array.from(inTurn(attributes.map(({ codes }) => codes))),
      marks: Float32Array.from(inTurn(marks.map(({ ratings }) => ratings))),
      opinionStarts,
      topics: topics.finish(),
      signs: signs.finish(),
    },
    sentences: { languages, textStarts, text, lines: lines.finish(), clarities: clarities.finish() },
  };
}

function gapsOf({ perReview, ratingScale, datesInDoubt }: PlannedReviews): History["gaps"] {
  const undated = "The reviews have no dates, so nothing can be shown over time.";
  return {
    dates: datesInDoubt ?? (perReview.days.some((day) => day !== NO_DAY) ? undefined : undated),
    stars: ratingScale ? undefined : "The reviews have no stars.",
  };
}

/** The years in which a tenth of the market's reviews, or of one item's and at least three, are dated only to the year. */
function roughYearsOf({ perReview: { items, days, precisions } }: PlannedReviews): number[] {
  if (!precisions?.some((precision) => precision >= DAYS_IN.year)) return [];
  const tallies = new Map<string, { year: number; least: number; all: number; rough: number }>();
  for (const [at, item] of items.entries()) {
    if (item === NO_ITEM || days[at] === NO_DAY) continue;
    const year = Math.floor(monthOfDay(days[at]) / 12);
    for (const [key, least] of [
      [`${year}`, 1],
      [`${year} ${item}`, 3],
    ] as const) {
      const tally = tallies.get(key) ?? { year, least, all: 0, rough: 0 };
      tallies.set(key, tally);
      tally.all++;
      if (precisions[at] >= DAYS_IN.year) tally.rough++;
    }
  }
  const found = [...tallies.values()].filter(({ least, all, rough }) => rough >= Math.max(least, all / 10));
  return [...new Set(found.map(({ year }) => year))].sort((a, b) => a - b);
}

/** Makes each file only when it is asked for, so that no second copy of the sentences is held. */
export function* writeHistory(
  spec: ReviewSpec,
  planned: PlannedReviews,
  parts: readonly PlacedPart[],
  themes: History["themes"],
): Generator<HistoryFile> {
  const topics = opinionNames(spec);
  const topicOf = needsOf(spec).map(({ feature }) => topics.indexOf(feature));
  const whole: Timeline = new Map();
  const firstRows: number[] = [];
  for (const { first, reviewStarts, positions } of shardsOf(planned)) {
    const { reviews, sentences } = gatherShard(planned, parts, topicOf, positions);
    const shard = { reviewStarts, ...reviews };
    for (let review = 0; review < shard.days.length; review++) {
      if (!shard.copies[review]) countReview(whole, topics.length, shard, review);
    }
    const number = firstRows.push(first) - 1;
    yield [`history/${number}`, packReviews(shard)];
    yield [`sentences/${number}`, packSentences(sentences)];
  }
  const { ratingScale: scale, details: { attributes, marks } = NO_DETAILS } = planned;
  const summary = {
    topics,
    themes,
    scale,
    markScales: Object.fromEntries(marks.map((mark) => [mark.name, mark.scale])),
    attributes: attributes.map(({ name, values }) => ({ name, values })),
    roughYears: roughYearsOf(planned),
    gaps: gapsOf(planned),
  };
  yield ["history/summary", packSummary({ ...summary, firstRows, whole: [...whole] })];
}

/** Each item's mean rating, or NaN. */
export function meanRatings({ perReview: { items, ratings }, counts }: PlannedReviews): Float32Array {
  const [sums, rated] = [new Float64Array(counts.length), new Uint32Array(counts.length)];
  for (let position = 0; position < items.length; position++) {
    if (items[position] === NO_ITEM || Number.isNaN(ratings[position])) continue;
    sums[items[position]] += ratings[position];
    rated[items[position]]++;
  }
  return Float32Array.from(sums, (sum, item) => sum / rated[item]);
}
