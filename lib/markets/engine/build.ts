import { packSnapshot, type Sections } from "../../core/snapshot.ts";
import { storeCloseness } from "./closest/store.ts";
import { ScopeColumn, storeColumn } from "./columns/scope-columns.ts";
import { nest } from "./columns/sections.ts";
import { openFeature } from "./features/feature.ts";
import { storeFeature } from "./features/store.ts";
import { INDEX_FORMAT, type IndexHeader } from "./index-format.ts";
import { type MarketInput, ruleColumns } from "./input.ts";
import { Items, storeItems } from "./items.ts";
import { buildSearchIndex } from "./search/build/build.ts";
import type { NeedValues } from "./search/types.ts";
import { type CountedSegments, countSegments } from "./segments/count.ts";
import { searchNeeds } from "./segments/needs.ts";

function portfolioRows({ definition }: MarketInput, columns: ScopeColumn[], rowsById: Uint32Array): Uint32Array {
  const tests = Object.entries(definition.portfolio ?? {}).map(([name, wanted]) => {
    const column = columns.find((candidate) => candidate.name === name);
    const codes = new Set([wanted].flat().map((value) => column?.codeOf(String(value))));
    return (row: number) => column?.codes !== undefined && codes.has(column.codes.at(row));
  });
  return tests.length === 0 ? new Uint32Array() : rowsById.filter((row) => tests.every((test) => test(row)));
}

function isUnmet(need: NeedValues): boolean {
  if (need.kind === "binary") return need.holders.length === 0;
  if (need.kind === "pairwise") return need.sets.every((set) => set.length === 0);
  return Array.prototype.every.call(need.values, (value) => value === 0);
}

function demandOf({ needs, segments }: CountedSegments, featureCount: number) {
  const byNeed = new Array<number>(needs.length).fill(0);
  const byFeature = new Array<number>(featureCount).fill(0);
  let customers = 0;
  for (const segment of segments) {
    customers += segment.customers;
    for (const need of segment.needs) byNeed[need] += segment.customers;
    for (const feature of new Set(segment.needs.map((need) => needs[need].feature))) {
      byFeature[feature] += segment.customers;
    }
  }
  const shares = (counts: number[]) => counts.map((count) => count / (customers || 1));
  return { customers, needShares: shares(byNeed), featureShares: shares(byFeature) };
}

/** Applies the model's rules to a market's columns, lays out its searches, and packs all into one snapshot. */
export function buildIndex(input: MarketInput, { withClosest = true } = {}): Uint8Array {
  const { definition } = input;
  const itemCount = input.ids.length;
  const items = storeItems(input);
  const rowsById = items.rowsById as Uint32Array;
  const sections: Sections = nest("items", items);

  const stored = Object.entries(definition.features)
    .filter(([name, feature]) => input.cells.has(name) || !("optional" in feature && feature.optional))
    .map(([name]) => storeFeature(name, input));
  const features = stored.map(({ header, sections: arrays }, at) => {
    Object.assign(sections, nest(`feature.${at}`, arrays));
    return openFeature(definition.features[header.name], header, arrays);
  });
  const columns = ruleColumns(definition).map(({ name }, at) => {
    const given = input.columns?.get(name);
    if (!given) throw new Error(`The input lacks the column "${name}".`);
    const arrays = storeColumn(given);
    Object.assign(sections, nest(`column.${at}`, arrays));
    return new ScopeColumn(name, arrays);
  });

  const counted = countSegments(input, features);
  const needs = searchNeeds(counted.needs, features, itemCount);
  const catalogue = { definition, items: new Items(items), features, columns };
  const { idRanks } = catalogue.items;
  const segments = counted.segments.map((segment) => ({ needs: segment.needs, share: segment.customers }));
  const search = segments.length > 0 ? buildSearchIndex({ itemCount, needs, segments, idRanks }) : undefined;
  const closest = withClosest ? storeCloseness(catalogue, input, search !== undefined) : undefined;

  const { customers, needShares, featureShares } = demandOf(counted, features.length);
  const header: IndexHeader = {
    definition,
    features: stored.map((feature) => feature.header),
    featureShares,
    columns: columns.map(({ name }) => name),
    needs: counted.needs.map((need, at) => ({ ...need, share: needShares[at], unmet: isUnmet(needs[at]) })),
    customers,
    dropped: counted.dropped,
    search: search?.header,
    closest: closest?.header,
  };
  return packSnapshot(INDEX_FORMAT, header, {
    ...sections,
    portfolio: portfolioRows(input, columns, rowsById),
    segmentCustomers: Float64Array.from(segments, ({ share }) => share),
    ...search?.sections,
    ...nest("closest", closest?.sections ?? {}),
  });
}
