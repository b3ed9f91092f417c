import { buildSearchIndex } from "../../lib/markets/engine/search/build/build.ts";
import { openSearchIndex } from "../../lib/markets/engine/search/open.ts";
import { prepareScan } from "./scan.ts";
import { generateShape, SHAPES } from "./shapes.ts";

const SCANS = 5;

/** The benchmarks' unit, for one that has no `recipes` market of its own. */
export function recipesScanMs(
  items: number,
  meanMs: (calls: number, work: (call: number) => unknown) => number,
): number {
  const stored = buildSearchIndex(generateShape({ ...SHAPES.recipes, items }));
  return meanMs(SCANS, prepareScan(openSearchIndex(stored), stored.header.needs));
}
