import { openSnapshot, packSnapshot } from "../../core/snapshot.ts";
import { type Counts, noCounts, noRatings, type Ratings, type Timeline } from "./counts.ts";
import type { History, StarScale } from "./history.ts";
import { monthOfDay, UNDATED } from "./periods.ts";
import type { ThemeFileName } from "./themes/theme-files.ts";

/*
 * Beside its index, a version has a summary, and its items in shards of neighbouring rows. A shard is two files, so that
 * counting reads no text:
 *
 *   history/N     item ─▶ reviews (day, rating, attributes, marks) ─▶ opinions (topic, sign)
 *   sentences/N           the same reviews (language, sentences) ─▶ the same opinions (which sentence, how clear)
 */

export type HistoryFileName = "history/summary" | `${"history" | "sentences"}/${number}` | ThemeFileName;

export interface Summary
  extends Pick<History, "topics" | "themes" | "gaps" | "attributes" | "markScales" | "roughYears"> {
  scale?: StarScale;
  /** The first row of each shard. */
  firstRows: number[];
  whole: [month: number, Counts][];
}

/** In each list of starts, entry n's things run from `starts[n]` up to `starts[n + 1]`. */
export type ReviewShard = {
  reviewStarts: Uint32Array;
  /** Each review's position in the build, by which other stored files know it. */
  positions: Uint32Array;
  /** Since 1970, or NO_DATE. */
  days: Int32Array;
  /** How rough each date is, in days: 1, 7, 30 or 365. */
  precisions: Uint16Array;
  /** NaN for none. */
  ratings: Float32Array;
  /** 1 where a variant with a smaller id has the same review. */
  copies: Uint8Array;
  /** 1 where the review has text that was read. */
  read: Uint8Array;
  /** For each review in turn, the position of its value among each attribute's. */
  attributes: Uint16Array;
  /** For each review in turn, each of its marks, or NaN. */
  marks: Float32Array;
  opinionStarts: Uint32Array;
  topics: Uint16Array;
  signs: Int16Array;
};

/** In format 1, a plain fact is a mention. It stays one, as it does in that version's index. */
export type OpenReviews = ReviewShard & { countsFacts?: boolean };

export type SentenceShard = {
  /** See `packLanguage`. */
  languages: Uint16Array;
  textStarts: Uint32Array;
  /** A review's distinct sentences in UTF-8, a line for each. Before release 0.3.0, only those with an opinion. */
  text: Uint8Array;
  /** For each opinion, its line. */
  lines: Uint16Array;
  clarities: Uint8Array;
};

export const NO_DATE = -0x80000000;

const SUMMARY = { kind: "summary of reviews", version: 2 };
const REVIEWS = { kind: "history of reviews", version: 2 };
const SENTENCES = { kind: "review sentences", version: 1 };

/** The languages that release 0.2.0 could read. */
const READ_IN_FORMAT_1 = ["en", "de", "es", "fr", "it", "nl", "pt"];

export const packSummary = (summary: Summary): Uint8Array => packSnapshot(SUMMARY, summary);

/** In format 1, `whole` does not say how many reviews were read, so it is good only for its months. */
export function openSummary(bytes: Uint8Array): Summary & { hasWhole: boolean } {
  const { header, version } = openSnapshot<Summary>(SUMMARY, bytes);
  if (version > 1) return { ...header, hasWhole: true };
  return { ...header, attributes: [], markScales: {}, roughYears: [], hasWhole: false };
}

export const packReviews = (shard: ReviewShard): Uint8Array => packSnapshot(REVIEWS, {}, shard);

/** Format 1 tells which reviews were read only by their languages, which are stored with the sentences. */
export async function openReviews(bytes: Uint8Array, sentences: () => Promise<SentenceShard>): Promise<OpenReviews> {
  const { sections, version } = openSnapshot<object, ReviewShard>(REVIEWS, bytes);
  if (version > 1) return sections;
  const { days, opinionStarts } = sections;
  const wasRead = (language: number, review: number) =>
    opinionStarts[review + 1] > opinionStarts[review] || READ_IN_FORMAT_1.includes(unpackLanguage(language) ?? "");
  return {
    ...sections,
    positions: new Uint32Array(),
    precisions: new Uint16Array(days.length),
    read: Uint8Array.from((await sentences()).languages, (language, review) => Number(wasRead(language, review))),
    attributes: new Uint16Array(),
    marks: new Float32Array(),
    countsFacts: true,
  };
}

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
const exact = (rating: number): number => Math.round(rating * 1e4) / 1e4;

/** The review's stars, or one of its marks. */
export const ratingAt = ({ ratings, marks }: ReviewShard, review: number, mark?: number): number =>
  exact(mark === undefined ? ratings[review] : marks[review * (marks.length / ratings.length) + mark]);

export const attributeAt = ({ attributes, days }: ReviewShard, review: number, attribute: number): number =>
  attributes[review * (attributes.length / days.length) + attribute];

export const isMention = ({ signs, countsFacts = false }: OpenReviews, opinion: number): boolean =>
  signs[opinion] !== 0 || countsFacts;

function countRating(total: Ratings, rating: number): void {
  if (Number.isNaN(rating)) return;
  total.rated++;
  total.stars += rating;
  total.starsSquared += rating * rating;
}

/** Adds a review to the counts under `key`, which is its month unless given. */
export function countReview(
  timeline: Timeline,
  topicCount: number,
  shard: OpenReviews,
  review: number,
  key = monthAt(shard, review),
): void {
  const { opinionStarts, topics, signs, marks, days } = shard;
  let counts = timeline.get(key);
  if (!counts) {
    counts = { ...noCounts(topicCount), marks: Array.from({ length: marks.length / days.length }, noRatings) };
    timeline.set(key, counts);
  }
  const rating = ratingAt(shard, review);
  counts.reviews++;
  countRating(counts, rating);
  for (let mark = 0; mark < counts.marks.length; mark++) countRating(counts.marks[mark], ratingAt(shard, review, mark));
  if (!shard.read[review]) return;
  counts.read++;
  countRating(counts.readRatings, rating);
  const end = opinionStarts[review + 1];
  let complaints = 0;
  for (let at = opinionStarts[review]; at < end; at++) {
    const topic = counts.topics[topics[at]];
    if (isMention(shard, at)) topic.mentions++;
    if (signs[at] > 0) topic.positive++;
    if (signs[at] < 0) {
      topic.negative++;
      complaints++;
    }
  }
  if (Number.isNaN(rating)) return;
  for (let at = opinionStarts[review]; at < end; at++) {
    if (signs[at] >= 0) continue;
    counts.topics[topics[at]].blamed += 1 / complaints;
    counts.topics[topics[at]].blamedStars += rating / complaints;
  }
}
