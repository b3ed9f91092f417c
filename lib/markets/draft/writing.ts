import { parseRating } from "../indexing/ratings.ts";
import { readBoolean } from "../tables/index.ts";
import { bonus } from "./choice.ts";
import cellWords from "./data/cells.json" with { type: "json" };
import { says } from "./headings.ts";
import { type ColumnProfile, knownNumbers, shareOf, someOf } from "./profile.ts";
import type { Sample } from "./sample.ts";

/* Which columns hold what customers wrote. Headings help, but the cells can settle it alone. */

const VOICE = new RegExp(`(?<![\\p{L}'])(?:${cellWords.voice})(?![\\p{L}'])`, "iu");
const [THANKS, NOTHING_WRONG, NOTHING_RIGHT] = [cellWords.thanks, cellWords.nothingWrong, cellWords.nothingRight].map(
  (pattern) => new RegExp(pattern, "i"),
);
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{8}/u;

const WORDED_RATING = /^rated \d|\d (?:out of|(?:von|sur|de|van|su) 5|stars?$|estrel|étoile|sterne?n?$)|bubble_\d/i;
const TIME_AGO = /\b(?:ago|geleden|fa|lalu)$|^(?:hace|há|vor|il y a) /i;
const NOTICE_FORMS = 5;

/** Names, titles and addresses capitalise most of their words. */
function isSentence(cell: string): boolean {
  const words = cell.slice(0, 300).match(/\p{L}[\p{L}'’]*/gu) ?? [];
  return (
    (words.length >= 3 && /\s/.test(cell) && shareOf(words, (word) => !/^\p{Lu}/u.test(word)) >= 0.5) ||
    UNSPACED.test(cell)
  );
}

const isData = (cell: string): boolean => /^[[{].*[\]}]$/s.test(cell);

export const headsWriting = (name: string): boolean =>
  (["review", "reviewText", "liked", "disliked"] as const).some((sense) => says(name, sense));

/** Whether in many cells somebody speaks for themselves, or judges. */
export const isVoiced = (column: ColumnProfile): boolean =>
  shareOf(someOf(column), (cell) => VOICE.test(cell.slice(0, 400).replaceAll("’", "'"))) >= 0.3;

const canHoldWords = (column: ColumnProfile): boolean =>
  ["category", "list", "label", "text"].includes(column.kind) && !column.personal && !column.nameless;

/** Sentences that vary, unlike "3 people found this helpful", or words under a heading that promises them. */
export function isProse(column: ColumnProfile): boolean {
  if (!canHoldWords(column) || says(column.name, "id")) return false;
  const cells = someOf(column);
  if (shareOf(cells, isData) > 0.5) return false;
  const sentences = cells.filter((cell) => isSentence(cell) && !isData(cell));
  const different = new Set(sentences.map((cell) => cell.replace(/\d+/g, ""))).size;
  const hasVoice = isVoiced(column);
  const isLabel = (["aboutReview", "address", "hours", "date"] as const).some((sense) => says(column.name, sense));
  if (hasVoice && headsWriting(column.name) && !isLabel) return true;
  // A site's own notice, such as "The reviewer was offered a gift card", has a few forms only.
  const hasFewForms = different <= Math.min(NOTICE_FORMS, sentences.length / 10);
  if (isLabel && hasFewForms) return false;
  const isCounted = shareOf(sentences, (cell) => /\d/.test(cell)) >= 0.3;
  if (isCounted && hasFewForms && !hasVoice) return false;
  if (!hasVoice && !headsWriting(column.name) && isLabel && !says(column.name, "description")) return false;
  const isVaried = different >= Math.min(20, sentences.length / 2) || hasVoice || (column.meanLength > 40 && !isLabel);
  return sentences.length >= 0.2 * cells.length && (isVaried || /^(?:review|text|comments?)$/i.test(column.name));
}

export const isTimeAgo = (column: ColumnProfile): boolean =>
  shareOf(someOf(column), (cell) => TIME_AGO.test(cell)) > 0.7;

export const isReply = (column: ColumnProfile): boolean =>
  says(column.name, "reply") || shareOf(someOf(column), (cell) => THANKS.test(cell.slice(0, 300))) >= 0.5;

export function polarityOf(column: ColumnProfile): "liked" | "disliked" | undefined {
  const share = (filler: RegExp) => shareOf(someOf(column), (cell) => filler.test(cell));
  if (says(column.name, "disliked")) return "disliked";
  if (says(column.name, "liked") || share(NOTHING_RIGHT) >= 0.01) return "liked";
  return share(NOTHING_WRONG) >= 0.05 ? "disliked" : undefined;
}

/** Whole numbers from 1 to 5, as one person gives them. An average has decimals. */
export function isStars(column: ColumnProfile): boolean {
  const numbers = knownNumbers(column).filter((number) => number > 0);
  return numbers.length > column.filled / 2 && numbers.every(Number.isInteger) && numbers.at(-1) === 5;
}

/** `FOUR` or `Very satisfied`. A bare yes may be of anything. */
const isVerdict = (cell: string): boolean =>
  parseRating(cell) >= 0 && readBoolean(cell) === undefined && !/^free$/i.test(cell);

export const isWordedRating = (column: ColumnProfile): boolean =>
  shareOf(
    someOf(column),
    (cell) => cell.length <= 40 && (/\d/.test(cell) ? WORDED_RATING.test(cell) : isVerdict(cell)),
  ) >= 0.8;

/** `isOpinion` says that the rows are one person's each, so that a "summary" is theirs. */
function writingScore(column: ColumnProfile, isOpinion: boolean): number {
  const { name } = column;
  if (isOpinion && /^summary$/i.test(name) && isVoiced(column)) return 2;
  const isHeaded = says(name, "review") || says(name, "liked") || says(name, "disliked");
  const heading = isHeaded ? 3 : says(name, "description") || says(name, "name") ? -2 : bonus(column, "reviewText", 2);
  return heading + (isVoiced(column) ? 2 : 0);
}

export const REVIEWS_FROM = 3;
const GRADES = 12;

/** How much a table looks like reviews, and not like a catalogue with descriptions. */
export function reviewsScore({ columns }: Sample): number {
  // A search result's "Very good" sums up the reviews, and is none.
  const isGrade = ({ counts, meanLength }: ColumnProfile) => counts.length <= GRADES && meanLength < 15;
  const isPriced = columns.some(({ name }) => says(name, "price"));
  const writing = columns.filter((column) => isProse(column) && !(isPriced && isGrade(column)));
  if (writing.length === 0) return 0;
  const others = columns.filter((column) => !writing.includes(column) && column.filled > 0);
  const has = (test: (column: ColumnProfile) => unknown) => others.some(test);
  const isOfReviewer = ({ name }: ColumnProfile) =>
    says(name, "person") && !/host|owner|seller|contact|manager/i.test(name);
  const isOneToARow = ({ name, uniqueness }: ColumnProfile) => uniqueness > 0.9 && !says(name, "person");
  const listsItems = has((column) => isOneToARow(column) && (says(column.name, "name") || says(column.name, "entity")));
  return (
    Math.max(...writing.map((column) => writingScore(column, !listsItems && has(isStars)))) +
    (has(isStars) ? 1.5 : 0) +
    (has(({ kind, name }) => kind === "date" && !says(name, "otherDate")) ? 1 : 0) +
    (has((column) => isOfReviewer(column) || /review.?id/i.test(column.name)) ? 1.5 : 0) +
    (listsItems ? 0 : 1) -
    (listsItems && has(({ name }) => says(name, "price") || says(name, "popularity")) ? 2 : 0)
  );
}
