import { openSnapshot, packSnapshot } from "../../core/snapshot.ts";
import { type Counts, noCounts, type Timeline } from "./counts.ts";
import type { History, StarScale } from "./history.ts";
import { monthOfDay, UNDATED } from "./periods.ts";

/*
 * Beside its index, a version has a summary, and its items in shards of neighbouring rows. A shard is two files, so that
 * counting reads no text:
 *
 *   history/N     item ─▶ reviews (day, rating) ─▶ opinions (topic, sign)
 *   sentences/N           the same reviews (language, sentences) ─▶ the same opinions (which sentence, how clear)
 */

export type HistoryFileName = "history/summary" | `${"history" | "sentences"}/${number}`;

export interface Summary extends Pick<History, "topics" | "gaps"> {
  scale?: StarScale;
  /** The first row of each shard. */
  firstRows: number[];
  whole: [month: number, Counts][];
}

/** In each list of starts, entry n's things run from `starts[n]` up to `starts[n + 1]`. */
export type ReviewShard = {
  reviewStarts: Uint32Array;
  /** Since 1970, or NO_DATE. */
  days: Int32Array;
  /** NaN for none. */
  ratings: Float32Array;
  /** 1 where a variant with a smaller id has the same review. */
  copies: Uint8Array;
  opinionStarts: Uint32Array;
  topics: Uint16Array;
  signs: Int16Array;
};

export type SentenceShard = {
  /** See `packLanguage`. */
  languages: Uint16Array;
  textStarts: Uint32Array;
  /** A review's distinct sentences in UTF-8, a line for each. */
  text: Uint8Array;
  /** For each opinion, its line. */
  lines: Uint16Array;
  clarities: Uint8Array;
};

export const NO_DATE = -0x80000000;

const SUMMARY = { kind: "summary of reviews", version: 1 };
const REVIEWS = { kind: "history of reviews", version: 1 };
const SENTENCES = { kind: "review sentences", version: 1 };

export const packSummary = (summary: Summary): Uint8Array => packSnapshot(SUMMARY, summary);
export const openSummary = (bytes: Uint8Array): Summary => openSnapshot<Summary>(SUMMARY, bytes).header;

export const packReviews = (shard: ReviewShard): Uint8Array => packSnapshot(REVIEWS, {}, shard);
export const openReviews = (bytes: Uint8Array): ReviewShard =>
  openSnapshot<object, ReviewShard>(REVIEWS, bytes).sections;

export const packSentences = (shard: SentenceShard): Uint8Array => packSnapshot(SENTENCES, {}, shard);
export const openSentences = (bytes: Uint8Array): SentenceShard =>
  openSnapshot<object, SentenceShard>(SENTENCES, bytes).sections;

/** The two letters of an ISO 639-1 code as one number, or 0 for a language that is not known. */
export const packLanguage = (code: string): number =>
  code.length === 2 ? (code.charCodeAt(0) << 8) | code.charCodeAt(1) : 0;
export const unpackLanguage = (packed: number): string | undefined =>
  packed === 0 ? undefined : String.fromCharCode(packed >> 8, packed & 0xff);

const monthsByDay = new Map([[NO_DATE, UNDATED]]);

export function monthAt({ days }: ReviewShard, review: number): number {
  let month = monthsByDay.get(days[review]);
  if (month === undefined) {
    month = monthOfDay(days[review]);
    monthsByDay.set(days[review], month);
  }
  return month;
}

/** Undoes the rounding of a Float32Array, so that 8.8 is 8.8 again. */
export const ratingAt = ({ ratings }: ReviewShard, review: number): number => Math.round(ratings[review] * 1e4) / 1e4;

export function countReview(timeline: Timeline, topicCount: number, shard: ReviewShard, review: number): void {
  const month = monthAt(shard, review);
  let counts = timeline.get(month);
  if (!counts) {
    counts = noCounts(topicCount);
    timeline.set(month, counts);
  }
  const { opinionStarts, topics, signs } = shard;
  const end = opinionStarts[review + 1];
  let complaints = 0;
  counts.reviews++;
  for (let at = opinionStarts[review]; at < end; at++) {
    const topic = counts.topics[topics[at]];
    topic.mentions++;
    if (signs[at] > 0) topic.positive++;
    if (signs[at] < 0) {
      topic.negative++;
      complaints++;
    }
  }
  const rating = ratingAt(shard, review);
  if (Number.isNaN(rating)) return;
  counts.rated++;
  counts.stars += rating;
  counts.starsSquared += rating * rating;
  for (let at = opinionStarts[review]; at < end; at++) {
    if (signs[at] >= 0) continue;
    counts.topics[topics[at]].blamed += 1 / complaints;
    counts.topics[topics[at]].blamedStars += rating / complaints;
  }
}
