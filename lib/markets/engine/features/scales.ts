import type { FeatureOf } from "../../market-file/definition.ts";
import type { Numbers } from "../columns/numbers.ts";

/** Turns a known cell into the model's value, from 0 to 1. */
export type Scale = (cell: number) => number;

function demandScale(demand: readonly [number, number][]): Scale {
  const points = demand.toSorted((a, b) => a[0] - b[0]);
  return (cell) => {
    const next = points.findIndex(([value]) => value > cell);
    if (next <= 0) return points[next === 0 ? 0 : points.length - 1][1];
    const [[fromValue, fromShare], [toValue, toShare]] = [points[next - 1], points[next]];
    return fromShare + (toShare - fromShare) * ((cell - fromValue) / (toValue - fromValue));
  };
}

export function numericScale({ range, demand, better }: FeatureOf<"numeric">, column: Numbers): Scale {
  const lower = better === "lower";
  if (demand) return demandScale(demand);
  if (range) {
    const [low, high] = range;
    return (cell) => Math.min(1, Math.max(0, (lower ? high - cell : cell - low) / (high - low)));
  }
  // A value counts itself, so a what-if beyond the market's worst stands level with it, and not at nothing.
  return (cell) =>
    Math.max(1, lower ? column.known - column.countBelow(cell) : column.countAtMost(cell)) / column.known;
}

/** An item's opinion counts for as much as the market's once it has this many mentions. */
const PRIOR_MENTIONS = 5;

export const smoothedOpinion = (positive: number, mentions: number, marketShare: number): number =>
  (positive + PRIOR_MENTIONS * marketShare) / (mentions + PRIOR_MENTIONS);
