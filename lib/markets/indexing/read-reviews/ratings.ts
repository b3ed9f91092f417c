import { parseNumber, readBoolean } from "../../tables/index.ts";

export interface RatingScale {
  low: number;
  high: number;
}

/** A rating as it is written. */
export interface Rating {
  /** NaN for a cell that holds none. */
  mark: number;
  /** The top of its scale, if the cell says. */
  outOf?: number;
}

export const THUMBS = 1;
export const BUBBLES = 50;

/** Stars and marks out of ten start at 1, Tripadvisor's bubbles at 10, and thumbs and percentages at 0. */
export const scaleUpTo = (high: number): RatingScale => ({
  low: high === BUBBLES ? 10 : high > THUMBS && high <= 10 ? 1 : 0,
  high,
});

const SPELT = ["one", "two", "three", "four", "five"];
const VERDICTS = [
  "very dissatisfied,very unsatisfied,very poor,terrible",
  "dissatisfied,unsatisfied,somewhat dissatisfied,poor",
  "neutral,neither satisfied nor dissatisfied,average,fair",
  "satisfied,somewhat satisfied,good,very good",
  "very satisfied,excellent",
].map((words) => words.split(","));
const THUMB_WORDS = new Map([
  ["-1", false],
  ["not recommended", false],
  ["recommended", true],
]);

const MARK = String.raw`(\d+(?:[.,]\d\d?)?)`;
const TOP = String.raw`(100|50|20|10|[3-7])(?:[.,]0)?(?![\d/]|[.,]\d)`;
const OUT_OF = String.raw`(?:/|\b(?:out of|of|von|sur|sobre|de|su|van|av|af|z|na|dari)\b|из)`;
/** `3/10`, `4 stars out of 5`, `4,0 von 5 Sternen`. */
const MARK_FIRST = new RegExp(String.raw`^\D{0,30}?${MARK}[\p{L} ]{0,15}?${OUT_OF} ?${TOP}`, "iu");
/** `Out of 10: 7`, `On a scale of 1 to 5, 4`, `5つ星のうち4.0`. */
const SCALE_FIRST = new RegExp(
  String.raw`^\D{0,30}?(?:[01] ?(?:-|–|to) ?)?${TOP}(?=[^(]+$)[^\d/]{1,25}${MARK} ?\p{L}{0,5}$`,
  "iu",
);
const LEADING = new RegExp(String.raw`^[^\d]{0,30}?(?<!^-)${MARK}( ?%)?`);
/** `Rating (out of 10)`, `score_1_10`, `Stars /5`. */
const IN_HEADING = /(?:\/|out[ _-]?of|(?<!\d)[01] ?(?:-|–|_|to))[ _-]?(100|20|10|[3-7])(?!\d)/i;

const numberIn = (text: string): number => Number(text.replace(",", "."));

/** `4`, `8,8`, `3/10`, `80%`, `★★★★`, `FOUR`, `Rated 4 out of 5 stars`, `Very satisfied`, or a yes or a no. */
export function readRating(cell: string): Rating {
  if (/^\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i.test(cell)) return { mark: Number(cell) };
  const text = cell.toLowerCase();
  const thumb = THUMB_WORDS.get(text) ?? (/\d/.test(text) ? undefined : readBoolean(cell));
  if (thumb !== undefined) return { mark: Number(thumb), outOf: THUMBS };
  const [, mark, top] = MARK_FIRST.exec(cell) ?? [];
  if (top) return { mark: numberIn(mark), outOf: Number(top) };
  const [, firstTop, lastMark] = SCALE_FIRST.exec(cell) ?? [];
  if (Number(firstTop) % 5 === 0 && numberIn(lastMark) <= Number(firstTop)) {
    return { mark: numberIn(lastMark), outOf: Number(firstTop) };
  }
  const [, leading, percent] = LEADING.exec(cell) ?? [];
  if (leading) return { mark: numberIn(leading), outOf: percent ? 100 : undefined };
  const verdict = VERDICTS.findIndex((words) => words.includes(text)) + 1;
  if (verdict > 0) return { mark: verdict, outOf: VERDICTS.length };
  return { mark: SPELT.indexOf(text) + 1 || (parseNumber(cell)?.value ?? Number.NaN) };
}

export const parseRating = (cell: string): number => readRating(cell).mark;

/** The top of the scale that a column's heading names. */
export const scaleInHeading = (heading: string): number | undefined =>
  Number(IN_HEADING.exec(heading)?.[1]) || undefined;

/** From 0 for the worst rating to 1 for the best. Among stars, a 0 says that none was given. */
export function shareOf(rating: number, { low, high }: RatingScale): number | undefined {
  if (!(rating >= 0 && rating <= high) || (rating === 0 && high === 5)) return undefined;
  return Math.max(0, (rating - low) / (high - low));
}
