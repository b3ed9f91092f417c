import type { RuleColumn } from "../engine/columns/scope-columns.ts";
import type { FeatureCells, SegmentRow } from "../engine/input.ts";
import type { Attribute } from "../insights/history.ts";
import type { MarketDefinition } from "../market-file/definition.ts";
import type { ReviewSpec } from "../reviews/index.ts";
import { openColumnar, packColumnar } from "./columnar.ts";
import type { StoredFindings } from "./findings.ts";
import type { PerReview } from "./read-reviews/distinct-reviews.ts";
import type { RatingScale } from "./read-reviews/ratings.ts";
import type { MarketReport } from "./report.ts";
import type { KnownRivals } from "./rival-pairs.ts";

/** The attributes and marks of each review, in the order of the parts. A mark that no review gives is left out. */
export interface ReviewDetails {
  attributes: (Attribute & { codes: Uint16Array })[];
  marks: { name: string; scale: RatingScale; ratings: Float32Array }[];
}

/** All that was learnt from the files, short of what the reviews say. */
export interface Plan {
  definition: MarketDefinition;
  spec: ReviewSpec;
  files: MarketReport["files"];
  findings: StoredFindings;
  ids: string[];
  names?: string[];
  urls?: string[];
  /** The text of `items.about`, a line for each column. */
  about?: string[];
  cells: [feature: string, FeatureCells][];
  columns: [column: string, RuleColumn][];
  /** Groups of items that are variants of one another. An item may be in several. */
  variants: number[][];
  segmentRows: SegmentRow[];
  rivals?: KnownRivals;
  reviews?: {
    parts: number;
    perReview: PerReview;
    /** Absent from a plan that an earlier release made. */
    details?: ReviewDetails;
    counts: Uint32Array;
    /** The file's own, or the first file's where they differ. Absent if no review has a rating. */
    ratingScale?: RatingScale;
    /** A message for the user, if dates were left out because day and month could not be told apart. */
    datesInDoubt?: string;
  };
}

const PLAN = { kind: "market plan", version: 1 };

export const packPlan = ({ cells, columns, reviews, ...plain }: Plan): Uint8Array =>
  packColumnar(PLAN, plain, { cells, columns, reviews });

export const openPlan = (bytes: Uint8Array): Plan => openColumnar(PLAN, bytes);
