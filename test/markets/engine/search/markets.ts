import fc from "fast-check";
import { seededRandom } from "../../../../lib/core/random.ts";
import { openSnapshot, packSnapshot } from "../../../../lib/core/snapshot.ts";
import { buildSearchIndex } from "../../../../lib/markets/engine/search/build/build.ts";
import { openSearchIndex } from "../../../../lib/markets/engine/search/open.ts";
import type {
  NeedValues,
  SearchHeader,
  SearchIndex,
  SearchInput,
  Vector,
} from "../../../../lib/markets/engine/search/types.ts";

const FORMAT = { kind: "test index", version: 1 };

/** Builds an index, and opens it from its stored bytes. */
export function indexOf(input: SearchInput): SearchIndex {
  const { header, sections } = buildSearchIndex(input);
  return openSearchIndex(openSnapshot<SearchHeader>(FORMAT, packSnapshot(FORMAT, header, sections)));
}

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** Each turns a number in [0, 1) into a value. Sums of quarters are exact in any order, so their ties are true ties. */
export const SCALES = {
  quarters: (x: number) => Math.floor(x * 5) / 4,
  tenths: (x: number) => Math.floor(x * 11) / 10,
  smooth: (x: number) => x,
  lastBits: (x: number) => 0.7 + Math.floor(x * 4) * 2 ** -53,
  tiny: (x: number) => [0, 5e-324, 1e-160, 1e-17, 0.3, 1][Math.floor(x * 6)],
};

export interface Recipe {
  seed: number;
  itemCount: number;
  kinds: NeedValues["kind"][];
  segmentCount: number;
  scale: keyof typeof SCALES;
  /** How far an item's values follow its overall quality. */
  correlation: number;
  /** The chance that an item is a copy of an earlier one. */
  copies: number;
  /** How many values of a pairwise need occur: 4 unless given. */
  setValues?: number;
}

export function marketOf(recipe: Recipe): SearchInput {
  const { seed, itemCount, kinds, segmentCount, scale, correlation, copies, setValues = 4 } = recipe;
  const random = seededRandom(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  const items = range(itemCount);
  const quality = items.map(random);
  const originals = items.map((item) => (random() < copies ? below(item + 1) : item));
  const column = <Cell>(cell: (draw: () => number) => Cell): Cell[] => {
    const cells = items.map((item) => cell(() => correlation * quality[item] + (1 - correlation) * random()));
    return originals.map((original) => cells[original]);
  };
  const needs = kinds.map((kind): NeedValues => {
    const weight = [1, 1, 0.5][below(3)];
    if (kind === "graded") return { kind, values: column((draw) => SCALES[scale](draw())) };
    if (kind === "pairwise") {
      const step = [1, 256 / Math.min(setValues, 128)][below(2)];
      const values = [...range(setValues).reverse(), 0];
      const sets = column((draw) => values.filter(() => draw() > 0.4).map((value) => value * step));
      return { kind, weight, valueCount: setValues * step, sets };
    }
    const threshold = random();
    const held = column((draw) => draw() > threshold);
    return { kind, weight, holders: items.filter((item) => held[item]) };
  });
  const segments = range(segmentCount).map(() => {
    const chance = Math.min(0.6, (1 + below(4)) / kinds.length);
    const size = scale === "quarters" ? 1 + below(4) : random() ** 4 + 1e-18;
    return {
      needs: range(kinds.length)
        .filter(() => random() < chance)
        .slice(0, 5),
      share: size,
    };
  });
  const keys = items.map(random);
  return { itemCount, needs, segments, idRanks: items.toSorted((a, b) => keys[a] - keys[b]) };
}

export function whatIf({ needs }: SearchInput, scale: Recipe["scale"], random: () => number): Vector {
  return needs.map((need) =>
    need.kind === "pairwise"
      ? [2, need.valueCount, ...range(need.valueCount - 1)].filter(() => random() < 0.6)
      : SCALES[scale](random()),
  );
}

type Between = { min: number; max: number };

export function recipes(sizes: { items: Between; needs: Between; segments: Between }, scales = Object.keys(SCALES)) {
  return fc.record({
    seed: fc.integer(),
    itemCount: fc.integer(sizes.items),
    kinds: fc.array(fc.constantFrom("graded", "graded", "graded", "binary", "binary", "pairwise"), {
      minLength: sizes.needs.min,
      maxLength: sizes.needs.max,
      size: "max",
    }),
    segmentCount: fc.integer(sizes.segments),
    scale: fc.constantFrom(...scales),
    correlation: fc.constantFrom(0, 0.5, 0.9),
    copies: fc.constantFrom(0, 0.1, 0.8),
  }) as fc.Arbitrary<Recipe>;
}
