import { mean } from "../../../../core/sums.ts";
import { type IndexArrays, toSections } from "../format.ts";
import { Dominance } from "../pyramid/dominance.ts";
import { buildPyramid } from "../pyramid/pyramid.ts";
import { buildPrefixTree, needDemand } from "../scoring/prefix-tree.ts";
import { Scorer } from "../scoring/scorer.ts";
import type { SearchInput, StoredSearchIndex } from "../types.ts";
import { packItems, reorderItems } from "./pack-items.ts";
import { sampleValues } from "./quantise.ts";
import { buildSketch } from "./sketch.ts";

function invert(order: Uint32Array): Uint32Array {
  const places = new Uint32Array(order.length);
  for (let place = 0; place < order.length; place++) places[order[place]] = place;
  return places;
}

/** Fills `to` with the entries of `from` at the given places. */
function pick<Cells extends Uint32Array | Float64Array>(
  from: ArrayLike<number>,
  places: Uint32Array,
  to: Cells,
): Cells {
  for (let at = 0; at < places.length; at++) to[at] = from[places[at]];
  return to;
}

/** `parents` and `rowOfPlace` go by an item's place in order of reach. */
function linkChildren(parents: Int32Array, rowOfPlace: Uint32Array): Pick<IndexArrays, "childStarts" | "children"> {
  const childStarts = new Uint32Array(parents.length + 1);
  for (let place = 0; place < parents.length; place++)
    if (parents[place] >= 0) childStarts[rowOfPlace[parents[place]] + 1]++;
  for (let row = 0; row < parents.length; row++) childStarts[row + 1] += childStarts[row];
  const children = new Uint32Array(childStarts[parents.length]);
  const next = childStarts.slice();
  for (let place = 0; place < parents.length; place++) {
    if (parents[place] >= 0) children[next[rowOfPlace[parents[place]]]++] = rowOfPlace[place];
  }
  return { childStarts, children };
}

function sizesOf(layers: Uint32Array): number[] {
  const sizes: number[] = [];
  for (let place = 0; place < layers.length; place++) sizes[layers[place]] = (sizes[layers[place]] ?? 0) + 1;
  return sizes;
}

function skylineFirst(layers: Uint32Array, skylineSize: number): Uint32Array {
  const order = new Uint32Array(layers.length);
  for (let place = 0, onSkyline = 0, below = skylineSize; place < layers.length; place++) {
    order[layers[place] === 0 ? onSkyline++ : below++] = place;
  }
  return order;
}

/** The items by falling reach. A dominator's reach is never lower, but it can be equal. */
function dominatorsFirst(reaches: Float64Array, dominance: Dominance): Uint32Array {
  // Plain numbers sort far faster than a comparison can, so each is a rounded reach with the item in its last digits.
  const itemSpan = 2 ** Math.ceil(Math.log2(reaches.length + 1));
  const steps = 2 ** 52 / itemSpan;
  const highest = reaches.reduce((most, reach) => Math.max(most, reach), 0) || 1;
  const keys = reaches.map((reach, item) => Math.floor((1 - reach / highest) * steps) * itemSpan + item).sort();
  const order = new Uint32Array(keys.length);
  for (let start = 0, end = 0; start < keys.length; start = end) {
    const rounded = Math.floor(keys[start] / itemSpan) * itemSpan;
    for (; end < keys.length && keys[end] < rounded + itemSpan; end++) order[end] = keys[end] - rounded;
    if (end - start > 1) order.subarray(start, end).sort((a, b) => reaches[b] - reaches[a] || dominance.compare(a, b));
  }
  return order;
}

export function buildSearchIndex({ itemCount, needs, segments, idRanks }: SearchInput): StoredSearchIndex {
  const demand = needDemand(needs.length, segments);
  let table = packItems(itemCount, needs);
  const typicalValues = needs.map((_, need) => mean(sampleValues(table, itemCount, need)) || 0);
  const tree = buildPrefixTree(segments, typicalValues);
  const reaches = new Scorer(tree, needs.length).reaches(table, itemCount);

  const byReach = dominatorsFirst(reaches, new Dominance(table, demand));
  table = reorderItems(table, byReach);
  const { layers, parents } = buildPyramid(new Dominance(table, demand), itemCount);

  const layerSizes = sizesOf(layers);
  const order = skylineFirst(layers, layerSizes[0]);
  const items = pick(byReach, order, new Uint32Array(itemCount));
  table = reorderItems(table, order);

  return {
    header: { itemCount, needs: [...table.needs], layerSizes },
    sections: toSections({
      ...table.arrays,
      ...tree,
      ...buildSketch(table, itemCount, demand),
      ...linkChildren(parents, invert(order)),
      items,
      rows: invert(items),
      idRanks: pick(idRanks, items, new Uint32Array(itemCount)),
      reaches: pick(reaches, items, new Float64Array(itemCount)),
      layers: pick(layers, order, new Uint32Array(itemCount)),
    }),
  };
}
