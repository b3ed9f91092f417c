import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { seededRandom } from "../../../../lib/core/random.ts";
import { ALGORITHMS, type Algorithm, ORDERINGS } from "../../../../lib/markets/engine/search/types.ts";
import { indexOf, marketOf, type Recipe, range, recipes, whatIf } from "./markets.ts";
import { overlapOf, rank, vectorOf } from "./oracle.ts";

const SMALL = { items: { min: 1, max: 40 }, needs: { min: 1, max: 6 }, segments: { min: 0, max: 8 } };
const MANY_ITEMS = { items: { min: 300, max: 3000 }, needs: { min: 2, max: 9 }, segments: { min: 1, max: 20 } };
const MANY_SEGMENTS = { items: { min: 20, max: 200 }, needs: { min: 8, max: 20 }, segments: { min: 300, max: 1200 } };
const MANY_NEEDS = { items: { min: 20, max: 200 }, needs: { min: 100, max: 220 }, segments: { min: 50, max: 200 } };

/**
 * Asks random questions of every algorithm. Where the arithmetic is exact, the oracle computes its own scores. Where it
 * rounds, the order of near ties depends on the order of operations, so the oracle ranks the index's own overlaps.
 */
function checkQueries(recipe: Recipe, queries: number, algorithms: readonly Algorithm[] = ALGORITHMS) {
  const input = marketOf(recipe);
  const whole = indexOf(input);
  const random = seededRandom(recipe.seed + 1);
  const below = (limit: number) => Math.floor(random() * limit);
  const sometimes = (make) => (random() < 0.3 ? make() : undefined);
  const items = range(input.itemCount);
  const vectors = items.map((item) => vectorOf(input.needs, item));

  for (let asked = 0; asked < queries; asked++) {
    const weights = sometimes(() => input.segments.map(() => [0, 0, 1, 2][below(4)]));
    const index = weights ? whole.focus(weights) : whole;
    const segments = input.segments.map(({ needs, share }, at) => ({ needs, share: share * (weights?.[at] ?? 1) }));
    const overlap = recipe.scale === "quarters" ? (a, b) => overlapOf(input.needs, segments, a, b) : index.overlap;

    const target = sometimes(() => whatIf(input, recipe.scale, random)) ?? below(items.length);
    const someItems = (share: number) => items.filter(() => random() < share);
    const admitted = sometimes(() => new Set(someItems([0.05, 0.5, 0.95][below(3)])));
    const query = {
      target,
      k: [1, 2, 3, 10, 1 + below(items.length), items.length + 5][below(6)],
      by: (["overlap", "headToHead"] as const)[below(2)],
      ordering: ORDERINGS[below(3)],
      leaveOut: sometimes(() => below(items.length)),
      candidates: sometimes(() => someItems([0.003, 0.3, 0.9][below(3)]).flatMap((item) => [item, item])),
      admit: admitted && ((item: number) => admitted.has(item)),
    };
    const vector = typeof target === "number" ? vectors[target] : target;
    const expected = rank({
      ...query,
      candidates: [...new Set<number>(query.candidates ?? items)].filter(
        (item) => item !== target && item !== query.leaveOut && (admitted?.has(item) ?? true),
      ),
      overlap: (item) => overlap(vector, vectors[item]),
      reach: (item) => overlap(vectors[item], vectors[item]),
      targetReach: overlap(vector, vector),
      idRanks: input.idRanks,
    });
    const line = (entry) => `${entry.item} ${entry.overlap} ${entry.headToHead} ${entry.reach}`;
    for (const algorithm of algorithms) {
      const { competitors, counters } = index.search({ ...query, algorithm });
      expect(competitors.map(line).join("\n"), `${algorithm} by ${query.by}`).toBe(expected.map(line).join("\n"));
      expect(counters.prePruned).toBeGreaterThanOrEqual(0);
    }
  }
}

const CROWDED = { items: { min: 2500, max: 4000 }, needs: { min: 14, max: 24 }, segments: { min: 30, max: 900 } };
const FEW_NEEDS = { items: { min: 130, max: 400 }, needs: { min: 1, max: 3 }, segments: { min: 1, max: 6 } };

/** Unlike items that are all about as good: thousands pass the prefilter, so it is sharpened and they are screened. */
const crowded = recipes(CROWDED, ["smooth", "tenths"]).map((recipe) => ({ ...recipe, correlation: 0, copies: 0 }));
/** Sets with more values than a code can count, than there are bitsets, and than a byte can count. */
const largeSets = fc
  .tuple(recipes(FEW_NEEDS), fc.constantFrom(16, 32, 128, 512))
  .map(([recipe, setValues]) => ({ ...recipe, kinds: ["pairwise", ...recipe.kinds], setValues }));

const SEED = Number(process.env.SEED ?? 1);

describe("every algorithm returns the brute-force list", () => {
  it.each([
    ["small markets full of true ties", recipes(SMALL, ["quarters"]), 200],
    ["small markets whose sums round or underflow", recipes(SMALL), 250],
    ["markets of many items", recipes(MANY_ITEMS), 25],
    ["markets of many segments", recipes(MANY_SEGMENTS), 20],
    ["markets of more needs than the sketch holds", recipes(MANY_NEEDS), 8],
    ["markets of large sets", largeSets, 16],
  ])("in %s", (_, arbitrary, numRuns) => {
    fc.assert(
      fc.property(arbitrary, (recipe) => checkQueries(recipe, 6)),
      { seed: SEED, numRuns, endOnFailure: true },
    );
  });

  it("in crowded markets, where CMiner++ takes all its steps", () => {
    fc.assert(
      fc.property(crowded, (recipe) => checkQueries(recipe, 8, ["cminer++"])),
      { seed: SEED, numRuns: 5, endOnFailure: true },
    );
  });
});
