import type { FeatureCells, MarketInput } from "../market/index.ts";
import { createValueMapper } from "../reviews/index.ts";
import type { Reading } from "./mined-reviews.ts";
import type { Plan } from "./plan.ts";
import { looseText } from "./wording.ts";

/** Spells a value in the segments file as the items' cells do. */
function valueNamer({ spec }: Plan): MarketInput["canonicalValue"] {
  const mappers = new Map(spec.features.map((feature) => [feature.name, createValueMapper(feature)]));
  return (feature, written) => {
    const names = mappers.get(feature)?.(written) ?? [];
    return names.find((name) => looseText(name) === looseText(written)) ?? names[0] ?? written;
  };
}

export function marketInput(plan: Plan, reading?: Reading): MarketInput {
  const cells = new Map<string, FeatureCells>(plan.cells);
  for (const [name, counts] of reading?.opinions ?? []) cells.set(name, { type: "opinion", ...counts });
  return {
    definition: plan.definition,
    ids: plan.ids,
    names: plan.names,
    urls: plan.urls,
    cells,
    columns: new Map(plan.columns),
    reviewCounts: reading?.reviewCounts,
    variants: plan.variants,
    tally: reading?.tally,
    segmentRows: plan.segmentRows,
    canonicalValue: plan.segmentRows.length > 0 ? valueNamer(plan) : undefined,
  };
}
