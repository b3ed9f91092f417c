import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { buildSearchIndex } from "../../../../lib/markets/engine/search/build/build.ts";
import { fromSections } from "../../../../lib/markets/engine/search/format.ts";
import { openSearchIndex } from "../../../../lib/markets/engine/search/open.ts";
import type { SearchInput } from "../../../../lib/markets/engine/search/types.ts";
import { generateShape, SHAPES } from "../../../../scripts/bench/shapes.ts";
import { indexOf, marketOf, range, recipes } from "./markets.ts";
import { dominanceOf, layersOf } from "./oracle.ts";

/** Checks that each item below the skyline hangs from one dominator in the layer above, and returns the layers. */
function checkedLayers(input: SearchInput): number[] {
  const stored = buildSearchIndex(input);
  const index = openSearchIndex(stored);
  const { items, childStarts, children } = fromSections(stored.sections);
  const dominates = dominanceOf(input);
  const links = [...items].flatMap((parent, row) =>
    Array.from(children.subarray(childStarts[row], childStarts[row + 1]), (child) => [parent, items[child]]),
  );
  const layers = range(input.itemCount).map(index.layer);
  expect(links.filter(([parent, child]) => !dominates(parent, child) || layers[child] !== layers[parent] + 1)).toEqual(
    [],
  );
  expect(links.map(([, child]) => child).sort((a, b) => a - b)).toEqual(
    [...layers.keys()].filter((at) => layers[at] > 0),
  );
  expect(index.layerSizes).toEqual(range(Math.max(...layers) + 1).map((n) => layers.filter((of) => of === n).length));
  return layers;
}

function graded(rows: number[][], segments = [{ needs: range(rows[0].length), share: 1 }]): SearchInput {
  const needs = rows[0].map((_, need) => ({ kind: "graded" as const, values: rows.map((row) => row[need]) }));
  return { itemCount: rows.length, needs, segments, idRanks: range(rows.length) };
}

describe("the skyline pyramid", () => {
  it.each([
    ["small", { items: { min: 1, max: 40 }, needs: { min: 1, max: 6 }, segments: { min: 0, max: 6 } }, 150],
    ["larger", { items: { min: 200, max: 500 }, needs: { min: 5, max: 45 }, segments: { min: 20, max: 60 } }, 12],
    ["wide", { items: { min: 50, max: 80 }, needs: { min: 900, max: 950 }, segments: { min: 900, max: 990 } }, 3],
  ])("has the layers that peeling off skylines gives, in %s markets", (_, sizes, numRuns) => {
    const property = fc.property(recipes(sizes), (recipe) => {
      const input = marketOf(recipe);
      expect(checkedLayers(input)).toEqual(layersOf(input));
    });
    fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
  });

  it.each([
    { features: 12, correlation: 0 },
    { features: 16, correlation: 0.3 },
    { features: 2, correlation: 0, segments: 3, meanNeeds: 1 },
  ])("misses no dominator in a market of several batches and layers with sublists: %o", (changes) => {
    const input = generateShape({ ...SHAPES.flat, items: 14_000, ...changes });
    const layers = checkedLayers(input);
    const columns = input.needs.map((need) => need.values);
    const covers = (a, b) => columns.every((values) => values[a] >= values[b]);
    const items = range(input.itemCount);
    const misplaced = items
      .filter((item) => item % 29 === 0)
      .filter((item) =>
        items.some((other) => layers[other] >= layers[item] && covers(other, item) && !covers(item, other)),
      );
    expect(misplaced).toEqual([]);
  });

  it("puts equal items in one layer", () => {
    const rows = [0.5, 0.9, 0.5, 0.9].map((value) => [value, value]);
    expect(checkedLayers(graded(rows))).toEqual([1, 0, 1, 0]);
  });

  it("ignores a need that no segment has", () => {
    const rows = [0.9, 0.1].map((value) => [value, 1 - value]);
    expect(checkedLayers(graded(rows, [{ needs: [0], share: 1 }]))).toEqual([0, 1]);
  });

  it("gives every item its own layer when one need decides", () => {
    const index = indexOf(graded(range(10_000).map((item) => [item / 10_000])));
    expect(range(10_000).map(index.layer)).toEqual(range(10_000).reverse());
  });
});
