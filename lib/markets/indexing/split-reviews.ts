import { NO_ITEM } from "../engine/tally.ts";
import type { TableSource } from "../tables/index.ts";
import { DistinctReviews, NO_REVIEWER, type PerReview } from "./distinct-reviews.ts";
import type { Findings } from "./findings.ts";
import { asNumber, fingerprint } from "./fingerprint.ts";
import { Growing } from "./growing.ts";
import type { Items } from "./items.ts";
import { PART_CHARACTERS, PART_REVIEWS } from "./limits.ts";
import { packPart, type ReviewFile, type StoredPart } from "./parts.ts";
import { RatingColumn, type RatingScale, rescaled, scaleOf } from "./ratings.ts";
import { ReviewDays } from "./review-days.ts";
import { ReviewRows } from "./review-rows.ts";
import type { PrepareOptions } from "./types.ts";
import { findVariants } from "./variants.ts";

export interface SplitReviews {
  file: string;
  rowsRead: number;
  parts: number;
  files: ReviewFile[];
  perReview: PerReview;
  ratingScale?: RatingScale;
  datesInDoubt?: string;
  reviewCounts: Uint32Array;
  variants: number[][];
}

const emptyPart = (number: number, first: number): StoredPart => ({
  number,
  first,
  rows: [],
  items: [],
  titles: [],
  texts: [],
  liked: [],
  disliked: [],
  ratings: [],
});

/** Reads the reviews once, drops duplicates and saves the rest in parts. Only one part's text is held at a time. */
export async function splitReviews(
  source: TableSource,
  items: Items,
  findings: Findings,
  { savePart, partReviews = PART_REVIEWS }: Pick<PrepareOptions, "savePart" | "partReviews">,
): Promise<SplitReviews> {
  const file = source.name;
  const rows = new ReviewRows(source, items, findings);
  const distinct = new DistinctReviews(items.ids);
  const reviewCounts = new Uint32Array(items.ids.length);
  const days = new ReviewDays();
  const ratingColumn = new RatingColumn();
  const ratings = new Growing(Float32Array);
  const reviewers = new Growing(Float64Array);
  let part = emptyPart(0, 0);
  let characters = 0;

  async function save(): Promise<void> {
    await savePart(part.number, packPart(part));
    part = emptyPart(part.number + 1, part.first + part.rows.length);
    characters = 0;
  }

  for await (const batch of rows.batches()) {
    for (const review of batch) {
      const { row, item, title, text, liked, disliked } = review;
      const day = days.read(review.date);
      const entry = distinct.enter(review, item);
      if (entry.kind !== "new") findings.note(`${entry.kind}-reviews`, { file, row, text });
      if (entry.kind === "duplicate") continue;
      if (item === NO_ITEM) findings.note("reviews-without-item", { file, row, text: review.itemAsWritten });
      else reviewCounts[item]++;
      part.rows.push(row);
      part.items.push(item);
      part.titles.push(title);
      part.texts.push(text);
      part.liked.push(liked);
      part.disliked.push(disliked);
      const rating = ratingColumn.read(review.rating);
      part.ratings.push(rating);
      ratings.push(rating);
      days.keep(day);
      reviewers.push(review.reviewer ? asNumber(fingerprint(review.reviewer)) : NO_REVIEWER);
      characters += title.length + text.length + liked.length + disliked.length;
      if (part.rows.length >= partReviews || characters >= PART_CHARACTERS) await save();
    }
  }
  if (part.rows.length > 0) await save();

  const ratingScale = scaleOf([ratingColumn.counts]);
  const onScale = ratings.finish().map((rating) => rescaled(rating, ratingScale, ratingScale));
  const dated = days.finish(items.definition.reviews?.dateOrder);
  return {
    file,
    files: [{ name: file, first: 0, ratingScale }],
    ratingScale: onScale.every(Number.isNaN) ? undefined : ratingScale,
    datesInDoubt: dated.doubt && `${file}: ${dated.doubt}`,
    rowsRead: rows.rowsRead,
    parts: part.number,
    perReview: { ...distinct.finish(), days: dated.days, ratings: onScale, reviewers: reviewers.finish() },
    reviewCounts,
    variants: findVariants([...distinct.shared.values()], reviewCounts),
  };
}
