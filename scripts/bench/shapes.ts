import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { seededRandom } from "../../lib/core/random.ts";
import type { GradedNeed, PairwiseNeed, SearchInput, Segment } from "../../lib/markets/engine/search/types.ts";

/** A made-up market of the size of one of the paper's. */
export interface Shape {
  items: number;
  features: number;
  segments: number;
  /** How far an item's values rise and fall together, from 0 to 1. */
  correlation: number;
  /** Values are multiples of 1 / steps. */
  steps: number;
  meanNeeds: number;
}

export const SHAPES: Record<string, Shape> = {
  cameras: { items: 579, features: 21, segments: 14_779, correlation: 0.45, steps: 100, meanNeeds: 4 },
  recipes: { items: 100_000, features: 22, segments: 133, correlation: 0.35, steps: 1000, meanNeeds: 3 },
  flat: { items: 100_000, features: 22, segments: 133, correlation: 0, steps: 1000, meanNeeds: 3 },
};

/** Draws customers until there are enough distinct segments. Earlier features are needed more often. */
function drawSegments({ features, segments, meanNeeds }: Shape, random: () => number): Segment[] {
  if (segments >= 2 ** features) throw new RangeError(`${features} features can't make ${segments} segments.`);
  const appeal = Array.from({ length: features }, (_, feature) => 1 / (1 + feature / 4));
  const scale = meanNeeds / appeal.reduce((sum, value) => sum + value);
  const drawn = new Map<string, Segment>();
  while (drawn.size < segments) {
    const needs = [...appeal.keys()].filter((feature) => random() < appeal[feature] * scale);
    if (needs.length > 0) drawn.set(needs.join(), { needs, share: (drawn.get(needs.join())?.share ?? 0) + 1 });
  }
  return [...drawn.values()];
}

export function generateShape(shape: Shape, seed = 1): Omit<SearchInput, "needs"> & { needs: GradedNeed[] } {
  const { items, features, correlation, steps } = shape;
  const random = seededRandom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const segments = drawSegments(shape, random);
  const columns = Array.from({ length: features }, () => new Float64Array(items));
  for (let item = 0; item < items; item++) {
    const quality = Math.sqrt(correlation) * normal();
    for (const column of columns) {
      const score = quality + Math.sqrt(1 - correlation) * normal();
      column[item] = Math.round(steps / (1 + Math.exp(-1.7 * score))) / steps;
    }
  }
  return {
    itemCount: items,
    needs: columns.map((values) => ({ kind: "graded", values })),
    segments,
    idRanks: new Uint32Array(items).map((_, item) => item),
  };
}

/** A shape's items and segments with pairwise needs alone: each cell is a set of a feature's values. */
export interface SetShape extends Shape {
  values: number;
  meanValues: number;
}

export const SET_SHAPES: Record<string, SetShape> = {
  pairwise: { ...SHAPES.recipes, values: 20, meanValues: 4 },
  tags: { ...SHAPES.recipes, features: 3, segments: 7, meanNeeds: 1.5, values: 1000, meanValues: 3 },
};

/** The better an item's value in the graded shape, the more values it draws. Earlier values are drawn more often. */
export function generateSetShape(shape: SetShape, seed = 1): SearchInput {
  const { values: valueCount, meanValues } = shape;
  const { needs, ...rest } = generateShape(shape, seed);
  const random = seededRandom(seed + 1);
  // The chance of value v falls as 1 / (1 + v/4), as that of a need does.
  const anyValue = () => Math.floor(4 * ((1 + valueCount / 4) ** random() - 1));
  const setOf = (quality: number) => [...new Set(Array.from({ length: 1 + quality * (2 * meanValues - 1) }, anyValue))];
  return {
    ...rest,
    needs: needs.map(
      ({ values }): PairwiseNeed => ({ kind: "pairwise", weight: 1, valueCount, sets: Array.from(values, setOf) }),
    ),
  };
}

/** Ids sort in the order of the items. */
export const shapeItemId = (item: number): string => `item-${String(item).padStart(7, "0")}`;

/** Writes items.csv, segments.csv and market.yaml into a folder, and returns the path of the last. */
export async function writeShape(market: string, shape: Shape, folder: string, seed = 1): Promise<string> {
  const { needs, segments } = generateShape(shape, seed);
  const names = needs.map((_, feature) => `f${feature}`);
  function* itemLines() {
    yield `id,${names.join()}\n`;
    for (let first = 0; first < shape.items; first += 5000) {
      const items = Array.from({ length: Math.min(5000, shape.items - first) }, (_, offset) => first + offset);
      yield items.map((item) => `${shapeItemId(item)},${needs.map(({ values }) => values[item]).join()}\n`).join("");
    }
  }
  const segmentLines = segments.map((row) => `${row.needs.map((need) => names[need]).join(" + ")},${row.share}\n`);
  const featureLines = names.map((name) => `  ${name}: { type: numeric, range: [0, 1] }\n`);
  const files = "items: { file: items.csv, id: id }\nsegments: { file: segments.csv }\n";

  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "items.csv"), itemLines());
  await writeFile(join(folder, "segments.csv"), `needs,customers\n${segmentLines.join("")}`);
  await writeFile(join(folder, "market.yaml"), `market: ${market}\n${files}features:\n${featureLines.join("")}`);
  return join(folder, "market.yaml");
}
