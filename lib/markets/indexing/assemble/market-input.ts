import type { FeatureCells, MarketInput } from "../../engine/index.ts";
import type { Plan } from "../plan.ts";
import type { Reading } from "./mined-reviews.ts";
import { meanRatings } from "./write-history.ts";

export function marketInput(plan: Plan, reading?: Reading): MarketInput {
  const cells = new Map<string, FeatureCells>(plan.cells);
  for (const [name, counts] of reading?.opinions ?? []) cells.set(name, { type: "opinion", ...counts });
  return {
    definition: plan.definition,
    ids: plan.ids,
    names: plan.names,
    urls: plan.urls,
    about: plan.about,
    cells,
    columns: new Map(plan.columns),
    reviewCounts: reading?.reviewCounts,
    ratings: plan.reviews?.ratingScale && { means: meanRatings(plan.reviews), outOf: plan.reviews.ratingScale.high },
    variants: plan.variants,
    tally: reading?.tally,
    segmentRows: plan.segmentRows,
  };
}
