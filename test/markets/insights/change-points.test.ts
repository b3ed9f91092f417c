import { describe, expect, it } from "vitest";
import { findLevels } from "../../../lib/markets/insights/change-points.ts";
import { shiftRates } from "../../../scripts/evaluation/made-up-series.ts";

/** Months of `size` values, each month with exactly its share of ones. */
const monthly = (shares, size = 20) => ({
  values: shares.flatMap((share) => Array.from({ length: size }, (_, at) => Number(at < share * size))),
  sizes: shares.map(() => size),
  leastMove: 0.1,
});
const levelsOf = (series) => findLevels([series])[0].map(({ first, mean }) => [first, mean]);

describe("finding levels", () => {
  it("raises a false alarm for at most one item in twenty, however many series it has", () => {
    expect(shiftRates([[100, 24, 0.8]], 6, 1000).any).toBeLessThanOrEqual(0.05);
    expect(shiftRates([[1500, 12, 0.5]], 0, 300).any).toBeLessThanOrEqual(0.05);
  });

  it("finds a fall from 90% to 55% nine times in ten, with 50 mentions a side and other series to test", () => {
    const fall = shiftRates(
      [
        [50, 12, 0.9],
        [50, 12, 0.55],
      ],
      3,
      400,
    );
    expect(fall.first).toBeGreaterThanOrEqual(0.9);
  });

  it("dates a fall and the recovery from it", () => {
    const shares = [...Array(6).fill(0.9), ...Array(6).fill(0.3), ...Array(3).fill(0.9)];
    expect(levelsOf(monthly(shares))).toEqual([
      [0, 0.9],
      [6, 0.3],
      [12, 0.9],
    ]);
  });

  it("takes three bad reviews for no shift", () => {
    expect(levelsOf({ values: [...Array(60).fill(1), 0, 0, 0], sizes: [30, 30, 3], leastMove: 0.1 })).toHaveLength(1);
  });

  it("passes over a move that is certain but small", () => {
    expect(levelsOf(monthly([0.9, 0.85], 10_000))).toEqual([[0, 0.875]]);
    expect(levelsOf(monthly([0.9, 0.75], 10_000))).toEqual([
      [0, 0.9],
      [1, 0.75],
    ]);
  });

  it("has nothing to say of one month, of no values, or of values that never differ", () => {
    expect(findLevels([monthly([0.5]), monthly([]), monthly([1, 1])]).map(({ length }) => length)).toEqual([0, 0, 1]);
  });
});
