import { InputError } from "../../../core/errors.ts";
import { shorten, whole } from "../../../core/wording.ts";
import { cellKey } from "../../engine/columns/strings.ts";
import type { ReviewsDefinition } from "../../market-file/definition.ts";
import { detach, missingIn, type Row } from "../../tables/index.ts";
import type { Findings } from "../findings.ts";
import { GrowableArray } from "../growable-array.ts";
import { MAX_ATTRIBUTE_LENGTH, MAX_ATTRIBUTE_VALUES, MOST_REMEMBERED } from "../limits.ts";
import type { ReviewDetails } from "../plan.ts";
import type { DistinctReviews } from "./distinct-reviews.ts";
import { settleRatings } from "./rating-scales.ts";
import { type Rating, readRating, scaleInHeading } from "./ratings.ts";
import { detailColumns, type ReviewTable } from "./review-tables.ts";
import type { FileFacts, RowFacts } from "./row-facts.ts";

/* A review's details are its attributes, such as the reviewer's country, and the reviewer's own marks. */

/** The details of every row of the facts, as written. */
export interface RowDetails {
  attributes: ReviewDetails["attributes"];
  marks: Pick<RowFacts, "marks" | "outOf">[];
  /** The columns that no file has had so far. */
  unseen: string[];
}

/** Gathers the details of one table after another, going on from those of earlier files. */
export function detailsWriter(section: ReviewsDefinition, findings: Findings, earlier?: RowDetails) {
  const unseen = new Set(earlier?.unseen ?? detailColumns(section));
  const attributes = [...new Set(section.attributes)].map((name, at) => {
    const values = [...(earlier?.attributes[at].values ?? [""])];
    const known = new Map(values.map((value, code) => [cellKey(value), code]));
    return { name, values, known, codes: new GrowableArray(Uint16Array, earlier?.attributes[at].codes) };
  });
  const marks = Object.values(section.marks ?? {}).map((column, at) => ({
    column,
    marks: new GrowableArray(Float32Array, earlier?.marks[at].marks),
    outOf: new GrowableArray(Uint8Array, earlier?.marks[at].outOf),
  }));
  const ratings = new Map<string, Rating>();

  function readerFor({ table, columns }: ReviewTable): (row: Row) => void {
    const { file } = table;
    const cellReader = (column: string) => {
      const heading = columns.columns?.[column] ?? column;
      const [position, isEmpty] = [table.find(heading), missingIn(table, heading)];
      if (position !== undefined) unseen.delete(column);
      return (cells: string[]) => (position === undefined || isEmpty(cells[position]) ? "" : cells[position]);
    };
    const [attributeIn, markIn] = [
      attributes.map(({ name }) => cellReader(name)),
      marks.map(({ column }) => cellReader(column)),
    ];
    return ({ number: row, cells }) => {
      for (const [at, { name, values, known, codes }] of attributes.entries()) {
        const value = shorten(attributeIn[at](cells).replace(/\s+/g, " "), MAX_ATTRIBUTE_LENGTH);
        const key = cellKey(value);
        if (!known.has(key)) known.set(detach(key), values.push(detach(value)) - 1);
        if (values.length > MAX_ATTRIBUTE_VALUES + 1) {
          const reason = `it has over ${whole(MAX_ATTRIBUTE_VALUES)} different values, too many to filter reviews by. Take it out of \`reviews.attributes\`.`;
          throw new InputError(reason, { file, row, column: name });
        }
        codes.push(known.get(key) as number);
      }
      for (const [at, written] of marks.entries()) {
        const cell = markIn[at](cells);
        const rating = ratings.get(cell) ?? readRating(cell);
        if (ratings.size < MOST_REMEMBERED && !ratings.has(cell)) ratings.set(detach(cell), rating);
        if (cell && Number.isNaN(rating.mark))
          findings.note("stray-ratings", { file, row, column: written.column, text: cell });
        written.marks.push(rating.mark);
        written.outOf.push(rating.outOf ?? 0);
      }
    };
  }

  const finish = (): RowDetails => ({
    attributes: attributes.map(({ name, values, codes }) => ({ name, values, codes: codes.finish() })),
    marks: marks.map((written) => ({ marks: written.marks.finish(), outOf: written.outOf.finish() })),
    unseen: [...unseen],
  });
  return { readerFor, finish };
}

interface Settling {
  section: ReviewsDefinition;
  facts: RowFacts;
  files: readonly FileFacts[];
  reviews: DistinctReviews;
  minedRows: Uint32Array;
  findings: Findings;
}

/** Puts each mark on a scale of its own, as the stars are. Of a review's copies, the latest that has a cell gives it. */
export function settleDetails(
  details: RowDetails,
  { section, facts, files, reviews, minedRows, findings }: Settling,
): ReviewDetails {
  const { days, standingRows } = reviews;
  function mined<Cells extends Uint16Array | Float32Array>(cells: Cells, isEmpty: (cell: number) => boolean): Cells {
    const merged = cells.slice();
    for (const [row, standing] of standingRows.entries()) {
      const isOlder = row > standing && days[row] < days[standing] && !isEmpty(merged[standing]);
      if (!isEmpty(cells[row]) && !isOlder) merged[standing] = cells[row];
    }
    return merged.slice(0, minedRows.length).map((_, at) => merged[minedRows[at]]) as Cells;
  }
  return {
    attributes: details.attributes.map((attribute) => ({
      ...attribute,
      codes: mined(attribute.codes, (code) => code === 0),
    })),
    marks: Object.entries(section.marks ?? {}).flatMap(([name, column], at) => {
      const own = files.map((file) => ({ ...file, ratingColumn: column, outOf: scaleInHeading(column) }));
      const { scale, ratings } = settleRatings({ ...facts, ...details.marks[at] }, own, days, findings);
      return scale ? [{ name, scale, ratings: mined(ratings, Number.isNaN) }] : [];
    }),
  };
}
