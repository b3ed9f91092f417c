import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { seededRandom } from "../../../../lib/core/random.ts";
import { ALGORITHMS, type Query, type SearchIndex } from "../../../../lib/markets/engine/search/types.ts";
import { generateSetShape, generateShape, SET_SHAPES, SHAPES } from "../../../../scripts/bench/shapes.ts";
import { indexOf, marketOf, range, recipes, whatIf } from "./markets.ts";
import { overlapOf, vectorOf } from "./oracle.ts";

describe("an index", () => {
  it("gives back the values, and overlaps that match the definition", () => {
    const sizes = { items: { min: 1, max: 20 }, needs: { min: 1, max: 70 }, segments: { min: 0, max: 900 } };
    const property = fc.property(recipes(sizes, ["smooth", "tenths"]), (recipe) => {
      const input = marketOf(recipe);
      const index = indexOf(input);
      const imagined = whatIf(input, recipe.scale, seededRandom(recipe.seed));
      for (const item of range(input.itemCount)) {
        const vector = vectorOf(input.needs, item);
        const overlap = overlapOf(input.needs, input.segments, imagined, vector);
        expect(index.values(item)).toEqual(vector);
        expect(index.overlap(imagined, item)).toBeCloseTo(overlap, 13);
        expect(index.overlapParts(imagined, item).reduce((sum, part) => sum + part, 0)).toBeCloseTo(overlap, 13);
        expect(index.overlap(item, imagined)).toBe(index.overlap(imagined, item));
        expect(index.overlap(item, item)).toBe(index.reach(item));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it.each(ALGORITHMS)("lists nobody in an empty market, or for k = 0, under %s", (algorithm) => {
    const market = (values: number[]) =>
      indexOf({
        itemCount: values.length,
        needs: [{ kind: "graded", values }],
        segments: [{ needs: [0], share: 1 }],
        idRanks: range(values.length),
      });
    expect(market([]).search({ target: [0.5], k: 3, algorithm })).toMatchObject({ reach: 0.5, competitors: [] });
    expect(market([1, 1]).search({ target: 0, k: 0, algorithm }).competitors).toEqual([]);
  });

  it.each([Number.NaN, -0.1, 1.5])("is not built from the value %d", (value) => {
    const needs = [{ kind: "graded" as const, values: [value] }];
    expect(() => indexOf({ itemCount: 1, needs, segments: [], idRanks: [0] })).toThrow("outside 0 to 1");
  });

  it("answers the same after hundreds of other searches", () => {
    const index = indexOf(generateShape({ ...SHAPES.recipes, items: 300 }));
    const ask = () => index.search({ target: 0, k: 200, candidates: range(250) }).competitors;
    const first = ask();
    for (const others of [253, 254, 255]) {
      for (const _ of range(others)) index.search({ target: 1, k: 1, candidates: [299] });
      expect(ask()).toEqual(first);
    }
  });
});

describe("pruning", () => {
  const recipesShape = indexOf(generateShape({ ...SHAPES.recipes, items: 20_000 }));
  const camerasShape = indexOf(generateShape({ ...SHAPES.cameras, segments: 2000 }));
  const meanCount = (index: SearchIndex, counter: string, query: Partial<Query>) =>
    range(10).reduce((sum, target) => sum + index.search({ target, k: 10, ...query }).counters[counter], 0) / 10;

  it("lets CMiner++ score a small part of the market", () => {
    expect(meanCount(recipesShape, "scored", {})).toBeLessThan(200);
    expect(meanCount(recipesShape, "scored", { by: "headToHead" })).toBeLessThan(200);
    expect(meanCount(recipesShape, "scored", { algorithm: "naive" })).toBe(19_999);
  });

  it.each(Object.keys(SET_SHAPES))("lets it look at a small part of the pairwise needs of %s", (name) => {
    const index = indexOf(generateSetShape({ ...SET_SHAPES[name], items: 8000 }));
    for (const by of ["overlap", "headToHead"] as const) {
      expect(meanCount(index, "prePruned", { by })).toBeGreaterThan(6000);
    }
  });

  it.each(["cminer", "cminer++"] as const)(
    "drops items part-way under %s, sooner by COV than by P-INC",
    (algorithm) => {
      const coverages = (ordering) => meanCount(camerasShape, "coverages", { algorithm, ordering, by: "headToHead" });
      expect(meanCount(camerasShape, "postPruned", { algorithm, by: "headToHead" })).toBeGreaterThan(0);
      expect(coverages("cov")).toBeLessThan(coverages("p-inc"));
    },
  );

  it("keeps the list exact when items that only just passed the prefilter belong on it", () => {
    // With few distinct values and one need to a segment, the prefilter's bound is the overlap itself.
    const input = generateShape({ ...SHAPES.flat, items: 20_000, steps: 12 });
    const index = indexOf({ ...input, segments: input.needs.map((_, need) => ({ needs: [need], share: 1 + need })) });
    for (const target of range(5)) {
      const list = (algorithm) => index.search({ target, k: 50, by: "headToHead", algorithm }).competitors;
      expect(list("cminer++")).toEqual(list("naive"));
    }
  });

  it("keeps the list exact when it follows the pyramid's links, through items that may not be listed", () => {
    const admit = (item: number) => item % 3 > 0;
    for (const target of range(2000)
      .filter((item) => recipesShape.layer(item) < 2)
      .slice(0, 40)) {
      const list = (algorithm) => recipesShape.search({ target, k: 5, admit, algorithm }).competitors;
      expect(list("cminer++")).toEqual(list("naive"));
    }
  });
});
