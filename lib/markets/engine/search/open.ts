import { cminer } from "./algorithms/cminer.ts";
import { cminerPlus } from "./algorithms/cminer-plus.ts";
import { DeferredRows } from "./algorithms/deferred-rows.ts";
import { gminer } from "./algorithms/gminer.ts";
import { RowMarks } from "./algorithms/row-marks.ts";
import { Search } from "./algorithms/search.ts";
import { listableRows } from "./algorithms/slices.ts";
import { Prefilter } from "./bounds/prefilter.ts";
import { STRIPE_ITEMS } from "./build/sketch.ts";
import { fromSections } from "./format.ts";
import { type IndexedMarket, segmentParts } from "./indexed-market.ts";
import { ItemTable, type PreparedItem } from "./items.ts";
import { LANES, Scorer } from "./scoring/scorer.ts";
import type { Algorithm, SearchIndex, StoredSearchIndex, Subject, Vector } from "./types.ts";

function naive(search: Search): void {
  for (const row of listableRows(search)) search.enqueue(row);
}

const RUNNERS: Record<Algorithm, (search: Search) => void> = { "cminer++": cminerPlus, cminer, gminer, naive };

function reachRanges(reaches: Float64Array): Pick<IndexedMarket, "lowestReaches" | "highestReaches"> {
  const lowestReaches = new Float64Array(Math.ceil(reaches.length / STRIPE_ITEMS)).fill(Infinity);
  const highestReaches = new Float64Array(lowestReaches.length);
  for (let row = 0; row < reaches.length; row++) {
    const stripe = Math.floor(row / STRIPE_ITEMS);
    lowestReaches[stripe] = Math.min(lowestReaches[stripe], reaches[row]);
    highestReaches[stripe] = Math.max(highestReaches[stripe], reaches[row]);
  }
  return { lowestReaches, highestReaches };
}

function overlapsOf(
  { table, scorer, arrays }: IndexedMarket,
  target: PreparedItem,
  items: readonly number[],
): number[] {
  const overlaps: number[] = [];
  scorer.caps.set(target.values);
  for (let first = 0; first < items.length; first += LANES) {
    const lanes = Math.min(LANES, items.length - first);
    for (let lane = 0; lane < lanes; lane++) {
      table.writeAgainst(target, arrays.rows[items[first + lane]], scorer.values, lane, LANES);
    }
    scorer.applyCaps();
    scorer.sumAllTiers();
    for (let lane = 0; lane < lanes; lane++) overlaps.push(scorer.total(lane));
  }
  return overlaps;
}

function indexOver(market: IndexedMarket, layerSizes: readonly number[]): SearchIndex {
  const { arrays, table, scorer, itemCount } = market;
  const values = (item: number): Vector => table.vector(arrays.rows[item]);
  const prepare = (subject: Subject): PreparedItem =>
    table.prepare(typeof subject === "number" ? values(subject) : subject);
  const common = (a: Subject, b: Subject): Float64Array => table.common(prepare(a), prepare(b));
  return {
    itemCount,
    segmentCount: arrays.shares.length,
    layerSizes,
    layer: (item) => arrays.layers[arrays.rows[item]],
    values,
    segment: (segment) => ({
      needs: Array.from(
        arrays.segmentNeeds.subarray(arrays.segmentStarts[segment], arrays.segmentStarts[segment + 1]).toSorted(),
      ),
      share: arrays.shares[segment] / scorer.totalShare,
    }),
    reach: (subject) =>
      typeof subject === "number" ? arrays.reaches[arrays.rows[subject]] : scorer.score(prepare(subject).values),
    overlap: (a, b) => scorer.score(common(a, b)),
    overlapsWith(subject) {
      const target = prepare(subject);
      return (items) => overlapsOf(market, target, items);
    },
    overlapParts: (a, b) => segmentParts(market, common(a, b)),
    search(query) {
      const algorithm = query.algorithm ?? "cminer++";
      const search = new Search(market, prepare(query.target), query, algorithm === "cminer++");
      if (search.k > 0 && search.reach > 0) RUNNERS[algorithm](search);
      return search.finish();
    },
    focus(segmentWeights) {
      const shares = arrays.shares.map((share, segment) => share * segmentWeights[segment]);
      const focused = new Scorer({ ...arrays, shares }, table.needs.length);
      const reaches = focused.reaches(table, itemCount);
      return indexOver(
        {
          ...market,
          ...reachRanges(reaches),
          scorer: focused,
          screen: undefined,
          arrays: { ...arrays, shares, reaches },
        },
        layerSizes,
      );
    },
  };
}

export function openSearchIndex({ header, sections }: StoredSearchIndex): SearchIndex {
  const arrays = fromSections(sections);
  const { itemCount, needs, layerSizes } = header;
  const table = new ItemTable(needs, arrays);
  const market: IndexedMarket = {
    itemCount,
    skylineSize: layerSizes[0] ?? 0,
    arrays,
    table,
    scorer: new Scorer(arrays, needs.length),
    prefilter: new Prefilter(arrays, table, itemCount),
    ...reachRanges(arrays.reaches),
    seen: new RowMarks(itemCount),
    inScope: new RowMarks(itemCount),
    deferred: new DeferredRows(itemCount),
  };
  return indexOver(market, layerSizes);
}
