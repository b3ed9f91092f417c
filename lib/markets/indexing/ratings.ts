import { detach, parseNumber, readBoolean } from "../tables/index.ts";

export interface RatingScale {
  low: number;
  high: number;
}

/** Thumbs, stars, marks out of ten, Tripadvisor's bubbles and percentages. */
const SCALES: RatingScale[] = [
  { low: 0, high: 1 },
  { low: 1, high: 5 },
  { low: 1, high: 10 },
  { low: 10, high: 50 },
  { low: 0, high: 100 },
];
/** A stray cell, such as a year in a shifted row, must not change the scale. */
const STRAY_SHARE = 0.01;
const MOST_REMEMBERED = 10_000;
const SPELT = ["one", "two", "three", "four", "five"];
const VERDICTS = new Map([
  ["not recommended", 0],
  ["recommended", 1],
  ...[
    "very dissatisfied,very unsatisfied,very poor,terrible",
    "dissatisfied,unsatisfied,somewhat dissatisfied,poor",
    "neutral,neither satisfied nor dissatisfied,average,fair",
    "satisfied,somewhat satisfied,good,very good",
    "very satisfied,excellent",
  ].flatMap((words, at) => words.split(",").map((word) => [word, at + 1] as const)),
] as [string, number][]);

/** `4`, `8,8`, `★★★★`, `FOUR`, `Rated 4 out of 5 stars`, `Very satisfied`, or a yes or a no. NaN for anything else. */
export function parseRating(cell: string): number {
  // A thumb down, beside 1 for a thumb up.
  if (cell === "-1") return 0;
  const leading = /^\D{0,30}?(\d+(?:[.,]\d\d?)?)/.exec(cell)?.[1];
  if (leading) return parseNumber(leading)?.value ?? Number.NaN;
  const spelt = SPELT.indexOf(cell.toLowerCase()) + 1;
  return (
    spelt || (VERDICTS.get(cell.toLowerCase()) ?? parseNumber(cell)?.value ?? Number(readBoolean(cell) ?? Number.NaN))
  );
}

/** For each of the usual scales, how many ratings fit no smaller one. */
export type ScaleCounts = number[];

/** Reads one file's ratings, and keeps what it takes to tell their scale. */
export class RatingColumn {
  readonly counts: ScaleCounts = SCALES.map(() => 0);
  readonly #known = new Map<string, number>();

  read(cell: string): number {
    let rating = this.#known.get(cell);
    if (rating === undefined) {
      rating = parseRating(cell);
      if (this.#known.size < MOST_REMEMBERED) this.#known.set(detach(cell), rating);
    }
    const at = SCALES.findIndex(({ high }) => rating <= high && (high !== 50 || rating % 5 === 0));
    // A 1 is as likely to be one star as a thumb up, so only a 0 or a word speaks for thumbs.
    if (at >= 0 && (rating !== 1 || /^(?:true|yes|recommended)$/i.test(cell))) this.counts[at]++;
    return rating;
  }
}

/** The smallest usual scale that holds the ratings of all these files. */
export function scaleOf(files: readonly ScaleCounts[]): RatingScale {
  const counts = SCALES.map((_, at) => files.reduce((sum, file) => sum + file[at], 0));
  const total = counts.reduce((sum, count) => sum + count);
  return SCALES[counts.findLastIndex((count) => count > STRAY_SHARE * total)] ?? SCALES[1];
}

/** From 0 for the worst rating to 1 for the best. Among stars, a 0 says that none was given. */
export function shareOf(rating: number, { low, high }: RatingScale): number | undefined {
  if (!(rating <= high) || (rating === 0 && high === 5)) return undefined;
  return Math.max(0, (rating - low) / (high - low));
}

export function rescaled(rating: number, from: RatingScale, to: RatingScale): number {
  const share = shareOf(rating, from);
  if (share === undefined) return Number.NaN;
  return from.high === to.high ? rating : to.low + share * (to.high - to.low);
}
