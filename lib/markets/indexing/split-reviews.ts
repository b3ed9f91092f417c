import { NO_ITEM } from "../engine/tally.ts";
import type { ReviewsDefinition } from "../market-file/definition.ts";
import { columnKey } from "../tables/index.ts";
import {
  DistinctReviews,
  NO_REVIEWER,
  type Novelty,
  type PerReview,
  type SharedReview,
  type StoredDistinct,
} from "./distinct-reviews.ts";
import type { Findings } from "./findings.ts";
import { asNumber, fingerprint } from "./fingerprint.ts";
import { Growing } from "./growing.ts";
import { PART_CHARACTERS, PART_REVIEWS } from "./limits.ts";
import { packPart, type ReviewFile, type StoredPart } from "./parts.ts";
import { type RatingScale, rescaled, type ScaleCounts, scaleOf } from "./ratings.ts";
import { type ReviewRow, ReviewRows } from "./review-rows.ts";
import type { ItemFinder, ReviewTable } from "./review-tables.ts";
import type { PrepareOptions } from "./types.ts";
import { findVariants } from "./variants.ts";

interface FileRead {
  name: string;
  first: number;
  rows: number;
  /** Files with the same columns come from one source, and so share a scale of ratings. */
  layout: number;
  scaleCounts: ScaleCounts;
  datesInDoubt?: string;
}

/** All that it takes to go on with more files. */
export interface StoredSplit {
  files: FileRead[];
  parts: number;
  shared: [number, SharedReview][];
  arrays: Pick<PerReview, "days" | "ratings" | "reviewers"> & { distinct: StoredDistinct };
}

export interface SplitReviews {
  stored: StoredSplit;
  files: ReviewFile[];
  perReview: PerReview;
  counts: Uint32Array;
  ratingScale?: RatingScale;
  variants: number[][];
}

interface SplitOptions extends Pick<PrepareOptions, "savePart" | "partReviews"> {
  section: ReviewsDefinition;
  finder: ItemFinder;
  findings: Findings;
  earlier?: StoredSplit;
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

/** Holds the text of the parts that are not yet saved, which is about one. */
class PartWriter {
  readonly #options: SplitOptions;
  readonly #full: StoredPart[] = [];
  #part: StoredPart;
  #characters = 0;

  constructor(options: SplitOptions) {
    this.#options = options;
    this.#part = emptyPart(options.earlier?.parts ?? 0, options.earlier?.arrays.days.length ?? 0);
  }

  add({ row, item, title, text, liked, disliked, rating }: ReviewRow): void {
    const part = this.#part;
    part.rows.push(row);
    part.items.push(item);
    part.titles.push(title);
    part.texts.push(text);
    part.liked.push(liked);
    part.disliked.push(disliked);
    part.ratings.push(rating);
    this.#characters += title.length + text.length + liked.length + disliked.length;
    const { partReviews = PART_REVIEWS } = this.#options;
    if (part.rows.length >= partReviews || this.#characters >= PART_CHARACTERS) this.#close();
  }

  async saveFull(): Promise<void> {
    for (const part of this.#full.splice(0)) await this.#options.savePart(part.number, packPart(part));
  }

  /** Gives the number of parts, earlier ones included. */
  async finish(): Promise<number> {
    if (this.#part.rows.length > 0) this.#close();
    await this.saveFull();
    return this.#part.number;
  }

  #close(): void {
    const { number, first, rows } = this.#part;
    this.#full.push(this.#part);
    this.#part = emptyPart(number + 1, first + rows.length);
    this.#characters = 0;
  }
}

/** Gives each file its scale, and puts all ratings on the first that has any. */
function scaleRatings(read: readonly FileRead[], asWritten: Float32Array) {
  const scaleFor = (layout: number) =>
    scaleOf(read.flatMap((file) => (file.layout === layout ? [file.scaleCounts] : [])));
  const files = read.map(({ name, first, layout }): ReviewFile => ({ name, first, ratingScale: scaleFor(layout) }));
  const ratings = new Float32Array(asWritten.length);
  let ratingScale: RatingScale | undefined;
  for (const [at, { first, ratingScale: own }] of files.entries()) {
    const end = files[at + 1]?.first ?? ratings.length;
    for (let review = first; review < end; review++) {
      ratings[review] = rescaled(asWritten[review], own, ratingScale ?? own);
      if (!Number.isNaN(ratings[review])) ratingScale ??= own;
    }
  }
  return { files, ratings, ratingScale };
}

/** Reads the reviews once, drops duplicates and saves the rest in parts. */
export async function splitReviews(tables: readonly ReviewTable[], options: SplitOptions): Promise<SplitReviews> {
  const { section, finder, findings, earlier } = options;
  const read = [...(earlier?.files ?? [])];
  const parts = new PartWriter(options);
  const days = new Growing(Int32Array, earlier?.arrays.days);
  const ratings = new Growing(Float32Array, earlier?.arrays.ratings);
  const reviewers = new Growing(Float64Array, earlier?.arrays.reviewers);
  let current: { file: string; rows: ReviewRows };

  function take(review: ReviewRow, novelty: Novelty): void {
    const { file, rows } = current;
    const { row, item, text, liked, disliked, reviewer } = review;
    if (novelty !== "new") findings.note(`${novelty}-reviews`, { file, row, text: text || liked || disliked });
    if (novelty === "duplicate") return;
    if (item === NO_ITEM) findings.note("reviews-without-item", { file, row, text: review.itemAsWritten });
    parts.add(review);
    rows.days.keep(review.days);
    ratings.push(review.rating);
    reviewers.push(reviewer ? asNumber(fingerprint(reviewer)) : NO_REVIEWER);
  }

  const distinct = new DistinctReviews(finder.ids, take, earlier && { ...earlier.arrays, shared: earlier.shared });
  for (const reviews of tables) {
    const { file, columns } = reviews.table;
    const rows = new ReviewRows(reviews, section, findings);
    const first = days.length;
    current = { file, rows };
    for await (const batch of rows.batches(finder.joinFor(reviews))) {
      for (const review of batch) distinct.add(review);
      await parts.saveFull();
    }
    distinct.endFile();
    const dated = rows.days.finish(section.dateOrder);
    for (const day of dated.days) days.push(day);
    if (dated.doubt) findings.add("dates-in-doubt", dated.doubt.count, [{ file, text: dated.doubt.example }]);
    const [layout] = fingerprint(columns.map(columnKey).sort().join());
    const datesInDoubt = dated.doubt && `${file}: ${dated.doubt.message}`;
    read.push({ name: file, first, rows: rows.rowsRead, layout, scaleCounts: rows.ratings.counts, datesInDoubt });
  }

  const arrays = {
    distinct: distinct.store(),
    days: days.finish(),
    ratings: ratings.finish(),
    reviewers: reviewers.finish(),
  };
  const { items, flags } = arrays.distinct;
  const counts = new Uint32Array(finder.ids.length);
  for (const item of items) if (item !== NO_ITEM) counts[item]++;
  const scaled = scaleRatings(read, arrays.ratings);
  return {
    stored: { files: read, parts: await parts.finish(), shared: [...distinct.shared], arrays },
    files: scaled.files,
    perReview: { items, flags, days: arrays.days, ratings: scaled.ratings, reviewers: arrays.reviewers },
    counts,
    ratingScale: scaled.ratingScale,
    variants: findVariants([...distinct.shared.values()], counts),
  };
}
