import { openSnapshot, packSnapshot, type Section, type Sections } from "../../core/snapshot.ts";
import type { FeatureCells, RuleColumn, SegmentRow } from "../engine/input.ts";
import type { MarketDefinition } from "../market-file/definition.ts";
import type { ReviewSpec } from "../reviews/index.ts";
import type { PerReview } from "./distinct-reviews.ts";
import type { StoredFindings } from "./findings.ts";
import type { RatingScale } from "./ratings.ts";
import type { MarketReport } from "./report.ts";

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
  reviews?: {
    file: string;
    parts: number;
    perReview: PerReview;
    counts: Uint32Array;
    /** The file's own, or the first file's where they differ. Absent if no review has a rating. */
    ratingScale?: RatingScale;
    /** A message for the user, if dates were left out because day and month could not be told apart. */
    datesInDoubt?: string;
  };
}

const PLAN = { kind: "market plan", version: 1 };
const SECTION = "$section";

/** Copies the plain objects and arrays in a value, with `swap` applied to each. Long lists hold only text or numbers. */
function mapObjects(value: unknown, swap: (object: object) => unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    return value.some((entry) => typeof entry === "object") ? value.map((entry) => mapObjects(entry, swap)) : value;
  }
  return swap(value) ?? Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, mapObjects(entry, swap)]));
}

/** Typed arrays become the snapshot's sections, and the header refers to them by number. */
export function packPlan({ cells, columns, reviews, ...plain }: Plan): Uint8Array {
  const arrays: Section[] = [];
  const columnar = mapObjects({ cells, columns, reviews }, (object) =>
    ArrayBuffer.isView(object) ? { [SECTION]: arrays.push(object as Section) - 1 } : undefined,
  );
  return packSnapshot(PLAN, { plain, columnar }, Object.fromEntries(arrays.entries()));
}

export function openPlan(bytes: Uint8Array): Plan {
  const { header, sections } = openSnapshot<{ plain: object; columnar: object }, Sections>(PLAN, bytes);
  const columnar = mapObjects(header.columnar, (object) =>
    SECTION in object ? sections[object[SECTION] as number] : undefined,
  );
  return { ...header.plain, ...(columnar as object) } as Plan;
}
