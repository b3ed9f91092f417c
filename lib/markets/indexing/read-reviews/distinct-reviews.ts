import { InputError } from "../../../core/errors.ts";
import { NO_ITEM } from "../../engine/tally.ts";
import type { ReviewsDefinition } from "../../market-file/definition.ts";
import type { Findings } from "../findings.ts";
import {
  ABSENT,
  asNumber,
  type Fingerprint,
  FingerprintMap,
  fingerprint,
  fingerprintOfValues,
} from "../fingerprint.ts";
import { IDENTIFYING_LENGTH } from "../limits.ts";
import type { FindingCode } from "../report.ts";
import { DAY_MS, PRECISIONS } from "./date-column.ts";
import { settleRatings } from "./rating-scales.ts";
import type { RatingScale } from "./ratings.ts";
import { findRepeats } from "./repeated-reviews.ts";
import { isoDay, type RowDays, settleDays } from "./review-days.ts";
import { type FileFacts, NO_DAY, NO_HASH, type RowFacts } from "./row-facts.ts";

export { NO_DAY };

/** The review is in the second of two halves, drawn by its fingerprint. */
export const SECOND_HALF = 1;
/** The review stands for a customer. Of a review that several items share, only one copy does. */
export const CUSTOMER = 2;

export const NO_REVIEWER = NO_HASH;

/**
 * An entry for each review that is mined, in the order of the parts. One that a later file has replaced keeps its
 * place there, but has no item, is no customer, and has no day, rating or reviewer.
 */
export interface PerReview {
  /** The position of the review's item, or NO_ITEM. */
  items: Int32Array;
  flags: Uint8Array;
  /** Days since 1970-01-01, or NO_DAY. */
  days: Int32Array;
  /** How many days each date may be out by: 1 for a day, 365 for "2 years ago", and 0 for no date. */
  precisions: Uint16Array;
  /** On the plan's `ratingScale`, or NaN. */
  ratings: Float32Array;
  /** A 52-bit hash of the reviewer's cell, or NO_REVIEWER. It is for comparing, and stays out of the index. */
  reviewers: Float64Array;
}

/** The reviews that count. `PerReview` has an entry for each row here, which holds only where the row is in `rows`. */
export interface DistinctReviews extends PerReview {
  /** The row that has each review's present text and stars, in order. */
  rows: number[];
  /** For every row, the one of those that stands for its review. */
  standingRows: Int32Array;
  ratingScale?: RatingScale;
  doubt: RowDays["doubt"];
  /** The items of each review that several have. */
  shared: { items: number[] }[];
}

type Note = (code: FindingCode, row: number, text: string | number) => void;

/** Notes a finding at a row of the facts. A number for a text is another row, which the finding points to. */
function noting({ numbers }: RowFacts, files: readonly FileFacts[], findings: Findings): Note {
  const fileOf = (row: number) => files.find(({ end }) => row < end)?.name;
  function* example(row: number, text: string | number) {
    const said = typeof text === "string" ? text : `as row ${numbers[text]} of ${fileOf(text)}`;
    yield { file: fileOf(row), row: numbers[row], text: said };
  }
  return (code, row, text) => findings.add(code, 1, example(row, text));
}

/**
 * Makes one review of each set of copies. A later copy's text and stars replace the earlier's, and a cell that it
 * lacks takes nothing away. Gives, for each first row, the row that now stands for its review.
 */
function mergeCopies(
  firstRows: Int32Array,
  { texts, titles, ids, lengths }: RowFacts,
  { days, precisions, ratings, reviewers }: Omit<PerReview, "items" | "flags">,
  files: readonly FileFacts[],
  note: Note,
): Int32Array {
  const standing = firstRows.slice();
  for (const { first, end } of files) {
    for (let row = first; row < end; row++) {
      if (firstRows[row] === row) continue;
      const before = standing[firstRows[row]];
      const hasNewStars = ratings[row] !== ratings[before] && !Number.isNaN(ratings[row]);
      const hasNewText = texts[row] !== texts[before] || (titles[row] !== titles[before] && titles[row] !== NO_HASH);
      // Many exports put the newest first, so within a file the dates say which copy is the later.
      const isOlder = before >= first && days[row] !== NO_DAY && days[row] < days[before];
      const lacksText = lengths[row] === 0 && lengths[before] > 0;
      const now = (hasNewStars || hasNewText) && !isOlder && !lacksText ? row : before;
      if (hasNewStars && !isOlder) ratings[now] = ratings[row];
      const dated =
        isOlder || days[row] === NO_DAY || (days[before] !== NO_DAY && precisions[row] > precisions[before])
          ? before
          : row;
      note(now === row ? "replaced-reviews" : "duplicate-reviews", row, before);
      standing[firstRows[row]] = now;
      [days[now], precisions[now]] = [days[dated], precisions[dated]];
      if (Number.isNaN(ratings[now])) ratings[now] = ratings[before];
      reviewers[now] = reviewers[row] || reviewers[before];
      ids[now] = ids[row] || ids[before];
    }
  }
  return standing;
}

function refuseUndated(files: readonly FileFacts[], { days, doubt }: RowDays): void {
  if (doubt) throw new InputError(doubt.reason, { file: doubt.file, row: doubt.row, column: doubt.column });
  for (const { name, first, end, dateColumn } of files) {
    if (dateColumn && end > first && days.subarray(first, end).every((day) => day === NO_DAY)) {
      throw new InputError("no cell holds a date, so `since` cannot apply", { file: name, column: dateColumn });
    }
  }
}

/** Works out, from all the rows read so far, which reviews there are, and their days and ratings. */
export function distinctReviews(
  facts: RowFacts,
  files: readonly FileFacts[],
  { section, itemIds, findings }: { section: ReviewsDefinition; itemIds: readonly string[]; findings: Findings },
): DistinctReviews {
  const { items, texts, lengths } = facts;
  const note = noting(facts, files, findings);
  const dates = settleDays(facts, files, section.dateOrder, findings);
  const { days, precisions, doubt } = dates;
  if (section.since) refuseUndated(files, dates);
  const { ratings, scale } = settleRatings(facts, files, days, findings);
  const itemHashes = Float64Array.from(itemIds, (id) => asNumber(fingerprint(id)));
  const firstRows = findRepeats(facts, files, dates, itemHashes);
  const [ids, reviewers] = [facts.ids.slice(), facts.reviewers.slice()];
  const standing = mergeCopies(firstRows, { ...facts, ids }, { days, precisions, ratings, reviewers }, files, note);

  const since = section.since ? Date.parse(section.since) / DAY_MS : undefined;
  const rows: number[] = [];
  const flags = new Uint8Array(items.length);
  const seen = new FingerprintMap();
  const shared = new Map<number, { items: number[]; customer: number }>();

  /** Tells apart reviews that many could have written, in a way that no order of the rows changes. */
  function numberedPrint(row: number): Fingerprint {
    const content = [itemHashes[items[row]] ?? 0, texts[row], facts.titles[row], days[row], ratings[row]];
    return fingerprintOfValues(2, ...content, seen.increment(fingerprintOfValues(1, ...content)));
  }

  /** The customer goes with the known item that has the smallest id, wherever its row stands. */
  function share(first: number, row: number): void {
    const review = shared.get(first) ?? { items: [items[first]], customer: first };
    shared.set(first, review);
    review.items.push(items[row]);
    note("shared-reviews", row, first);
    const holder = items[review.customer];
    const takesOver = items[row] !== NO_ITEM && (holder === NO_ITEM || itemIds[items[row]] < itemIds[holder]);
    flags[takesOver ? review.customer : row] ^= CUSTOMER;
    if (takesOver) review.customer = row;
  }

  for (let row = 0; row < items.length; row++) {
    if (standing[firstRows[row]] !== row) continue;
    if (since !== undefined && days[row] < since) {
      note(
        days[row] === NO_DAY ? "undated-reviews" : "old-reviews",
        row,
        days[row] === NO_DAY ? "" : isoDay(days[row]),
      );
      if (days[row] !== NO_DAY) continue;
    }
    rows.push(row);
    if (precisions[row] > PRECISIONS.day) note("rounded-dates", row, isoDay(days[row]));
    const canBeShared = ids[row] !== NO_HASH || lengths[row] >= IDENTIFYING_LENGTH;
    const print = canBeShared ? fingerprintOfValues(0, ids[row], texts[row]) : numberedPrint(row);
    flags[row] = CUSTOMER | (print[1] < 0 ? SECOND_HALF : 0);
    const first = canBeShared ? seen.get(print) : ABSENT;
    if (first !== ABSENT) share(first, row);
    else if (canBeShared) seen.set(print, row);
  }
  return {
    rows,
    standingRows: firstRows.map((first) => standing[first]),
    items,
    flags,
    days,
    precisions,
    ratings,
    reviewers,
    ratingScale: scale,
    doubt,
    shared: [...shared.values()],
  };
}
