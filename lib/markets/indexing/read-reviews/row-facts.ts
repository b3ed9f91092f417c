import { GrowableArray } from "../growable-array.ts";

export const NO_DAY = -0x80000000;
/** In the place of a hash, for an empty cell. */
export const NO_HASH = 0;

const COLUMNS = {
  /** As a spreadsheet shows it. */
  numbers: Uint32Array,
  /** Among the rows of its table. The reviews that one record holds share a number. */
  positions: Uint32Array,
  /** The position of the row's item, or NO_ITEM. */
  items: Int32Array,
  /** Hashes of the review's id, its text, its title and its reviewer. */
  ids: Float64Array,
  texts: Float64Array,
  titles: Float64Array,
  reviewers: Float64Array,
  /** Characters of text, up to 255. */
  lengths: Uint8Array,
  /** The rating as written, or NaN, and the top of its scale where the cell gives one, or 0. */
  marks: Float32Array,
  outOf: Uint8Array,
  /** Days since 1970-01-01 with the day first and with the month first, or NO_DAY. */
  daysDayFirst: Int32Array,
  daysMonthFirst: Int32Array,
  /** How many days the date may be out by: 1 for a day, 365 for "2 years ago". */
  precisions: Uint16Array,
  /** The minute of the day, or 0. */
  minutes: Uint16Array,
};

/**
 * All that is kept of every row of reviews ever read, in the order of the files. Scales, dates and repeats are worked
 * out from these alone, so it makes no difference in how many steps the files came.
 */
export type RowFacts = { [Name in keyof typeof COLUMNS]: InstanceType<(typeof COLUMNS)[Name]> };
export type RowFactsWriter = { [Name in keyof RowFacts]: GrowableArray<RowFacts[Name]> };

/** The cells of a file that are a date in one order alone, such as 25/03/2025. */
export interface OrderProof {
  count: number;
  row: number;
  text: string;
}

/** What is kept of a file. Its rows run from `first` up to `end` in the facts. */
export interface FileFacts {
  name: string;
  first: number;
  end: number;
  rows: number;
  /** A hash of its headings. Files with the same headings are likely to come from one source. */
  layout: number;
  dateColumn?: string;
  ratingColumn?: string;
  /** The top of its scale of ratings, if the market file or the heading gives it. */
  outOf?: number;
  /** Its ids count up from 0 or 1, and so may be no more than row numbers. */
  idsCountUp: boolean;
  proofs: { dayFirst?: OrderProof; monthFirst?: OrderProof };
  /** Its first cell that is a different day in each order. */
  dateInDoubt?: { row: number; text: string };
  /** Its first cell such as "3 months ago" that had no day to count back from. */
  ageWithoutDay?: string;
}

export function rowFactsWriter(earlier?: RowFacts): RowFactsWriter {
  const columns = Object.entries(COLUMNS).map(([name, type]) => [
    name,
    new GrowableArray<RowFacts[keyof RowFacts]>(type, earlier?.[name as keyof RowFacts]),
  ]);
  return Object.fromEntries(columns);
}

export const finishRowFacts = (writer: RowFactsWriter): RowFacts =>
  Object.fromEntries(Object.entries(writer).map(([name, column]) => [name, column.finish()])) as RowFacts;
