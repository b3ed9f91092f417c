import { NO_ITEM } from "../../engine/tally.ts";
import type { ReviewsDefinition } from "../../market-file/definition.ts";
import { Findings } from "../findings.ts";
import { FIRST_PART_BYTES, PART_BYTES, PART_REVIEWS } from "../limits.ts";
import { packPart, type ReviewFile, type StoredPart } from "../mine/parts.ts";
import type { ReviewDetails } from "../plan.ts";
import type { PrepareOptions } from "../types.ts";
import { type DistinctReviews, distinctReviews, NO_REVIEWER, type PerReview } from "./distinct-reviews.ts";
import { type RatingScale, shareOf } from "./ratings.ts";
import { detailsWriter, type RowDetails, settleDetails } from "./review-details.ts";
import { type ReviewText, readFacts, readTexts } from "./review-rows.ts";
import type { ItemFinder, ReviewTable } from "./review-tables.ts";
import { type FileFacts, finishRowFacts, NO_DAY, type RowFacts, rowFactsWriter } from "./row-facts.ts";
import { findVariants } from "./variants.ts";

/** Up to this much text is held from the first pass over the files, which spares the second. */
const HELD_CHARACTERS = 32_000_000;
/** What holding a row costs beside its text, in characters. */
const ROW_CHARACTERS = 100;

/** All that it takes to go on with more files. */
export interface StoredSplit {
  files: FileFacts[];
  parts: number;
  arrays: {
    facts: RowFacts;
    details: RowDetails;
    /** For each review in the parts, its row in the facts and the rating that it was mined with. */
    minedRows: Uint32Array;
    minedShares: Float32Array;
  };
}

export interface SplitReviews {
  stored: StoredSplit;
  files: ReviewFile[];
  perReview: PerReview;
  details: ReviewDetails;
  counts: Uint32Array;
  ratingScale?: RatingScale;
  datesInDoubt?: string;
  variants: number[][];
  /** What was noted of single rows, and what was found by looking at all the files together. */
  findings: Findings;
  /** The new files change how an earlier one is read, so its parts no longer hold, and none was saved. */
  isStale: boolean;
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
  #bytes = 0;

  constructor(options: SplitOptions) {
    this.#options = options;
    this.#part = emptyPart(options.earlier?.parts ?? 0, options.earlier?.arrays.minedRows.length ?? 0);
  }

  add({ row, title, text, liked, disliked }: ReviewText, item: number, rating: number): void {
    const part = this.#part;
    part.rows.push(row);
    part.items.push(item);
    part.titles.push(title);
    part.texts.push(text);
    part.liked.push(liked);
    part.disliked.push(disliked);
    part.ratings.push(rating);
    this.#bytes += Buffer.byteLength(title + text + liked + disliked);
    const { partReviews = PART_REVIEWS, earlier } = this.#options;
    const room = Math.min(PART_BYTES, FIRST_PART_BYTES * (1 + part.number - (earlier?.parts ?? 0)));
    if (part.rows.length >= partReviews || this.#bytes >= room) this.#close();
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
    this.#bytes = 0;
  }
}

/** Reads the facts of each table, and holds the text of as many tables as there is room for. */
async function readAllFacts(tables: readonly ReviewTable[], { section, finder, findings, earlier }: SplitOptions) {
  const facts = rowFactsWriter(earlier?.arrays.facts);
  const details = detailsWriter(section, findings, earlier?.arrays.details);
  const read: { reviews: ReviewTable; file: FileFacts; texts?: ReviewText[] }[] = [];
  let room = HELD_CHARACTERS;
  for (const reviews of tables) {
    let texts: ReviewText[] | undefined = [];
    const onText = (review: ReviewText): void => {
      room -= ROW_CHARACTERS + review.title.length + review.text.length + review.liked.length + review.disliked.length;
      if (room < 0) texts = undefined;
      texts?.push(review);
    };
    const file = await readFacts(reviews, {
      facts,
      join: finder.joinFor(reviews),
      findings,
      onText,
      addDetails: details.readerFor(reviews),
    });
    read.push({ reviews, file, texts });
  }
  const written = details.finish();
  // A column that no file has is a slip in the market file.
  for (const column of written.unseen) tables[0].table.indexOf(column);
  return { facts: finishRowFacts(facts), details: written, read };
}

function perReviewOf(minedRows: Uint32Array, reviews: DistinctReviews): PerReview {
  const counts = new Uint8Array(reviews.items.length);
  for (const row of reviews.rows) counts[row] = 1;
  function gathered<Values extends PerReview[keyof PerReview]>(values: Values, replaced: number): Values {
    const found = values.slice(0, minedRows.length) as Values;
    for (let at = 0; at < found.length; at++) found[at] = counts[minedRows[at]] ? values[minedRows[at]] : replaced;
    return found;
  }
  return {
    items: gathered(reviews.items, NO_ITEM),
    flags: gathered(reviews.flags, 0),
    days: gathered(reviews.days, NO_DAY),
    precisions: gathered(reviews.precisions, 0),
    ratings: gathered(reviews.ratings, Number.NaN),
    reviewers: gathered(reviews.reviewers, NO_REVIEWER),
  };
}

/** Reads the tables, works out which reviews the market has, and saves in parts those that are not yet mined. */
export async function splitReviews(tables: readonly ReviewTable[], options: SplitOptions): Promise<SplitReviews> {
  const { section, finder, earlier } = options;
  const { facts, details, read } = await readAllFacts(tables, options);
  const files = [...(earlier?.files ?? []), ...read.map(({ file }) => file)];
  const findings = new Findings(structuredClone(options.findings.toJSON()));
  const reviews = distinctReviews(facts, files, { section, itemIds: finder.ids, findings });
  const { ratingScale, doubt } = reviews;
  const shares = reviews.ratings.map((rating) => (ratingScale && shareOf(rating, ratingScale)) ?? Number.NaN);

  const { minedRows: oldRows = [], minedShares: oldShares = [] } = earlier?.arrays ?? {};
  const firstNew = earlier?.arrays.facts.items.length ?? 0;
  let old = 0;
  const isStale = reviews.rows.some((row) => {
    while (oldRows[old] < row) old++;
    return row < firstNew && !(oldRows[old] === row && Object.is(oldShares[old], shares[row]));
  });
  const newRows = isStale ? [] : reviews.rows.filter((row) => row >= firstNew);

  const parts = new PartWriter(options);
  let next = 0;
  for (const { reviews: table, file, texts } of read) {
    const start = next;
    while (newRows[next] < file.end) next++;
    const rows = newRows.slice(start, next);
    if (rows.length === 0) continue;
    const batches = texts
      ? [rows.map((row) => texts[row - file.first])]
      : readTexts(
          table,
          rows.map((row) => facts.positions[row]),
        );
    let at = 0;
    for await (const batch of batches) {
      for (const text of batch) parts.add(text, facts.items[rows[at]], shares[rows[at++]]);
      await parts.saveFull();
    }
  }

  const minedRows = Uint32Array.from([...oldRows, ...newRows]);
  const minedShares = Float32Array.from([...oldShares, ...newRows.map((row) => shares[row])]);
  const counts = new Uint32Array(finder.ids.length);
  for (const row of reviews.rows) if (facts.items[row] !== NO_ITEM) counts[facts.items[row]]++;
  const withItem = counts.reduce((sum, count) => sum + count, 0);
  findings.recount("reviews-without-item", reviews.rows.length - withItem);
  let first = 0;
  return {
    stored: { files, parts: await parts.finish(), arrays: { facts, details, minedRows, minedShares } },
    files: files.map((file) => {
      while (minedRows[first] < file.first) first++;
      return { name: file.name, first, ratingScale: { low: 0, high: 1 } };
    }),
    perReview: perReviewOf(minedRows, reviews),
    details: settleDetails(details, { section, facts, files, reviews, minedRows, findings }),
    counts,
    ratingScale,
    datesInDoubt: doubt && `${doubt.file}: ${doubt.reason}`,
    variants: findVariants(reviews.shared, counts),
    findings,
    isStale,
  };
}
