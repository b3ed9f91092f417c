import { Dominance } from "./dominance.ts";
import { type IndexArrays, toSections } from "./format.ts";
import { packItems, reorderItems } from "./pack-items.ts";
import { buildPrefixTree, needDemand } from "./prefix-tree.ts";
import { buildPyramid } from "./pyramid.ts";
import { sampleValues } from "./quantise.ts";
import { Scorer } from "./scorer.ts";
import { buildSketch } from "./sketch.ts";
import type { SearchInput, StoredSearchIndex } from "./types.ts";

const mean = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

function invert(order: Uint32Array): Uint32Array {
  const places = new Uint32Array(order.length);
  for (let place = 0; place < order.length; place++) places[order[place]] = place;
  return places;
}

function linkChildren(parents: Int32Array): Pick<IndexArrays, "childStarts" | "children"> {
  const childStarts = new Uint32Array(parents.length + 1);
  for (const parent of parents) if (parent >= 0) childStarts[parent + 1]++;
  for (let row = 0; row < parents.length; row++) childStarts[row + 1] += childStarts[row];
  const children = new Uint32Array(childStarts[parents.length]);
  const next = childStarts.slice();
  for (let row = 0; row < parents.length; row++) if (parents[row] >= 0) children[next[parents[row]]++] = row;
  return { childStarts, children };
}

export function buildSearchIndex({ itemCount, needs, segments, idRanks }: SearchInput): StoredSearchIndex {
  const demand = needDemand(needs.length, segments);
  let table = packItems(itemCount, needs);
  const typicalValues = needs.map((_, need) => mean(sampleValues(table, itemCount, need)));
  const tree = buildPrefixTree(segments, typicalValues);
  const reaches = new Scorer(tree, needs.length).reaches(table, itemCount);

  // A dominator's reach is never lower, but it can be equal.
  let dominance = new Dominance(table, demand);
  const byReach = new Uint32Array(itemCount).map((_, item) => item);
  byReach.sort((a, b) => reaches[b] - reaches[a] || dominance.compare(a, b));
  table = reorderItems(table, byReach);
  dominance = new Dominance(table, demand);
  const { layers, parents } = buildPyramid(dominance, itemCount);

  const layerSizes: number[] = [];
  for (const layer of layers) layerSizes[layer] = (layerSizes[layer] ?? 0) + 1;
  const order = new Uint32Array(itemCount);
  for (let place = 0, onSkyline = 0, below = layerSizes[0]; place < itemCount; place++) {
    order[layers[place] === 0 ? onSkyline++ : below++] = place;
  }
  const rowOfPlace = invert(order);
  const items = order.map((place) => byReach[place]);
  table = reorderItems(table, order);

  return {
    header: { itemCount, needs: [...table.needs], layerSizes },
    sections: toSections({
      ...table.arrays,
      ...tree,
      ...buildSketch(table, itemCount, demand),
      ...linkChildren(new Int32Array(order).map((place) => (parents[place] < 0 ? -1 : rowOfPlace[parents[place]]))),
      items,
      rows: invert(items),
      idRanks: items.map((item) => idRanks[item]),
      reaches: new Float64Array(items).map((item) => reaches[item]),
      layers: order.map((place) => layers[place]),
    }),
  };
}
