import type { Findings } from "../findings.ts";
import { BUBBLES, type RatingScale, scaleUpTo, shareOf, THUMBS } from "./ratings.ts";
import { isoDay } from "./review-days.ts";
import { type FileFacts, NO_DAY, type RowFacts } from "./row-facts.ts";

/*
 * A bare 4 may be out of 5 or out of 10. Its scale is, in this order: the one written in its cell; the one that the
 * market file or the heading gives; and the smallest usual one that holds the ratings around it, strays apart.
 * "Around it" is its file, or a stretch of time in it if the site changed its scale. A file with too few ratings to
 * tell goes by the files that have the same headings.
 */

/** Fewer ratings than this may all be low by chance. */
const FEWEST_TELLING = 8;
/** How unlikely a stretch of low ratings must be before it is put down to a smaller scale. */
const CHANCE = 0.001;
/** Bad ratings come in runs, so no more than this share of high ones is expected of any stretch. */
const MOST_EXPECTED_HIGH = 0.5;
/** In the search for a stretch of low ratings, one high rating cancels this many low ones. */
const HIGH_PENALTY = 8;
/** Ratings above a scale that show a change of scale, where fewer are strays. */
const FEWEST_HIGH = 3;
const FEWEST_SEVENS = 12;

/** Rows of one file whose bare ratings share a scale. */
interface Stretch {
  file: FileFacts;
  rows: number[];
  top: number;
  isSure: boolean;
}

export interface RowRatings {
  /** The scale that answers use: the commonest in the first file that has ratings. */
  scale?: RatingScale;
  /** For each row, on that scale, or NaN. */
  ratings: Float32Array;
}

const countAbove = (marks: readonly number[], top: number): number =>
  marks.reduce((count, mark) => count + Number(mark > top && mark <= 100), 0);

/** Out of ten, so many sevens would come with some eights. */
function isSevenPoint(marks: readonly number[]): boolean {
  const sevens = marks.filter((mark) => mark === 7).length;
  return sevens >= Math.max(FEWEST_SEVENS, marks.length / 4) && countAbove(marks, 7) <= sevens / 50;
}

/** The smallest usual scale that holds all but strays. */
function usualTop(marks: readonly number[]): number {
  const isCommonAbove = (top: number, among = marks) =>
    countAbove(among, top) > among.length / (countAbove(among, top) > 1 ? 10 : 5);
  if (countAbove(marks, 10) > marks.length / 2) {
    if (!isCommonAbove(BUBBLES) && marks.filter((mark) => mark % 5 === 0).length > 0.9 * marks.length) return BUBBLES;
    return isCommonAbove(20) ? 100 : 20;
  }
  const small = marks.filter((mark) => mark <= 10);
  if (isCommonAbove(5, small)) return isSevenPoint(small) ? 7 : 10;
  // A 1 is as likely to be one star as a thumb up, so only a 0 speaks for thumbs.
  return small.includes(0) && small.includes(1) && !isCommonAbove(THUMBS, small) ? THUMBS : 5;
}

/** On its true scale, much of a stretch is near the top. A run of bad ratings on a larger scale is not. */
const fillsScale = (marks: readonly number[], top: number): boolean =>
  marks.filter((mark) => mark >= 0.8 * top).length > marks.length / 3;

/** The stretch of whole days with the most ratings up to `top` and the fewest above it, by Kadane's algorithm. */
function lowestStretch(marks: readonly number[], days: readonly number[], top: number): [start: number, end: number] {
  let best = { start: 0, end: 0, score: 0 };
  for (let at = 0, start = 0, score = 0; at < marks.length; at++) {
    score += marks[at] > top ? -HIGH_PENALTY : 1;
    if (days[at] === days[at + 1]) continue;
    if (score > best.score) best = { start, end: at + 1, score };
    if (score <= 0) [start, score] = [at + 1, 0];
  }
  const hasOwnScale = (side: number[]) => countAbove(side, top) >= FEWEST_HIGH && usualTop(side) > top;
  return [
    hasOwnScale(marks.slice(0, best.start)) ? best.start : 0,
    hasOwnScale(marks.slice(best.end)) ? best.end : marks.length,
  ];
}

/** Cuts rows that are in order of time wherever the scale changes. */
function cutAtChanges(rows: number[], facts: RowFacts, rowDays: Int32Array): number[][] {
  const marks = rows.map((row) => facts.marks[row]);
  for (const top of [10, 5]) {
    if (countAbove(marks, top) < FEWEST_HIGH) continue;
    const [start, end] = lowestStretch(
      marks,
      rows.map((row) => rowDays[row]),
      top,
    );
    const [low, rest] = [marks.slice(start, end), [...marks.slice(0, start), ...marks.slice(end)]];
    if (rest.length === 0 || usualTop(low) > top || !fillsScale(low, usualTop(low))) continue;
    const expectedHigh = Math.min(MOST_EXPECTED_HIGH, countAbove(rest, top) / rest.length);
    const placesTried = start > 0 && end < rows.length ? rows.length : 1;
    if (placesTried * (1 - expectedHigh) ** low.length > CHANCE) continue;
    const pieces = [rows.slice(0, start), rows.slice(start, end), rows.slice(end)];
    return pieces.flatMap((piece) => (piece.length > 0 ? cutAtChanges(piece, facts, rowDays) : []));
  }
  return [rows];
}

function stretchesOf(file: FileFacts, facts: RowFacts, days: Int32Array): Stretch[] {
  const bare: number[] = [];
  const written = new Map<number, number>();
  for (let row = file.first; row < file.end; row++) {
    if (facts.outOf[row]) written.set(facts.outOf[row], (written.get(facts.outOf[row]) ?? 0) + 1);
    else if (!Number.isNaN(facts.marks[row])) bare.push(row);
  }
  const given = file.outOf ?? [...written].find(([, count]) => count >= bare.length)?.[0];
  if (given || bare.length === 0) return given ? [{ file, rows: bare, top: given, isSure: true }] : [];

  const dated = bare.filter((row) => days[row] !== NO_DAY).sort((a, b) => days[a] - days[b]);
  const pieces = cutAtChanges(dated, facts, days);
  const whole = pieces.length > 1 ? [...pieces, bare.filter((row) => days[row] === NO_DAY)] : [bare];
  return whole.flatMap((rows, at) => {
    const marks = rows.map((row) => facts.marks[row]);
    const top = usualTop(marks);
    const isSure =
      (pieces.length > 1 && at < pieces.length) || (rows.length >= FEWEST_TELLING && fillsScale(marks, top));
    return rows.length > 0 ? [{ file, rows, top, isSure }] : [];
  });
}

/** Gives each unsure stretch among those of one layout the scale of the sure one that is nearest in time. */
function borrowScales(stretches: readonly Stretch[], { marks }: RowFacts, days: Int32Array): void {
  const marksOf = ({ rows }: Stretch) => rows.map((row) => marks[row]);
  const lastDay = ({ rows }: Stretch) => rows.reduce((last, row) => Math.max(last, days[row]), NO_DAY);
  const sure = stretches
    .filter(({ isSure }) => isSure)
    .map((stretch) => ({ top: stretch.top, until: lastDay(stretch) }));
  sure.sort((a, b) => a.until - b.until);
  const unsure = stretches.filter(({ isSure }) => !isSure);
  const pooled = usualTop(unsure.flatMap(marksOf));
  for (const stretch of unsure) {
    const day = lastDay(stretch);
    const { top } = sure.find(({ until }) => day !== NO_DAY && until >= day) ?? sure.at(-1) ?? { top: pooled };
    if (stretch.top < top || countAbove(marksOf(stretch), top) < 2) stretch.top = top;
  }
}

/** Settles the scale of every row's rating, and puts all on one. */
export function settleRatings(
  facts: RowFacts,
  files: readonly FileFacts[],
  days: Int32Array,
  findings: Findings,
): RowRatings {
  const stretches = files.flatMap((file) => stretchesOf(file, facts, days));
  for (const layout of new Set(files.map((file) => file.layout))) {
    borrowScales(
      stretches.filter(({ file }) => file.layout === layout),
      facts,
      days,
    );
  }
  const tops = facts.outOf.slice();
  for (const { rows, top } of stretches) for (const row of rows) tops[row] = top;

  const ratings = new Float32Array(tops.length).fill(Number.NaN);
  let scale: RatingScale | undefined;
  for (const { name, first, end, ratingColumn: column } of files) {
    const counts = new Map<number, number>();
    for (const top of tops.subarray(first, end)) if (top > 0) counts.set(top, (counts.get(top) ?? 0) + 1);
    const [commonest] = [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0] ?? [];
    if (!commonest) continue;
    scale ??= scaleUpTo(commonest);
    const converted = new Map<number, { count: number; row: number }>();
    for (let row = first; row < end; row++) {
      const [mark, top] = [facts.marks[row], tops[row]];
      if (top === 0) continue;
      // A lone "yes" among stars has slipped in from another column.
      const share =
        top === THUMBS && commonest !== THUMBS && facts.outOf[row] ? undefined : shareOf(mark, scaleUpTo(top));
      if (share === undefined) {
        const text = facts.outOf[row] ? `${mark} out of ${top}` : String(Number(mark.toPrecision(7)));
        if (mark !== 0 || top !== 5)
          findings.note("stray-ratings", { file: name, row: facts.numbers[row], column, text });
      } else if (top === scale.high) ratings[row] = mark;
      else {
        ratings[row] = scale.low + share * (scale.high - scale.low);
        const seen = converted.get(top) ?? { count: 0, row };
        converted.set(top, { count: seen.count + 1, row: days[row] < days[seen.row] ? row : seen.row });
      }
    }
    for (const [top, { count, row }] of converted) {
      const text = `out of ${top}${counts.size > 1 && days[row] !== NO_DAY ? `, from ${isoDay(days[row])}` : ""}`;
      findings.add("rescaled-ratings", count, [{ file: name, row: facts.numbers[row], column, text }]);
    }
  }
  return { scale, ratings };
}
