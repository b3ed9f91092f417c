import { describe, expect, it } from "vitest";
import { coStayTrials, trialScores } from "../../scripts/evaluation/markets/co-stay.ts";
import { drawChart } from "../../scripts/evaluation/markets/plots.ts";
import { kendallTau } from "../../scripts/evaluation/markets/statistics.ts";

describe("the measures of the evaluations", () => {
  it("gives Kendall's τ for lists that need not hold the same items", () => {
    const others = [
      [1, 2, 3],
      [3, 2, 1],
      [1, 3, 2],
      [1, 2, 4],
      [4, 5, 6],
    ];
    expect(others.map((other) => kendallTau([1, 2, 3], other))).toEqual([1, -1, 1 / 3, 4 / 6, -1]);
  });

  it("tries only pairs of different hosts, and counts a tie as half", () => {
    const listings = ["x", "y", "z", "w", "x"].map((host) => ({ host, price: 1, reviews: 1 }));
    const trials = coStayTrials(listings, [new Set([0, 1]), new Set([0, 4])]);
    expect(trials).toEqual([
      { item: 0, rival: 1, others: [2, 3] },
      { item: 1, rival: 0, others: [2, 3, 4] },
    ]);
    expect(trialScores(trials, () => (rival) => [0, 5, 5, 1, 9][rival])).toEqual([0.75, 0]);
  });

  it("draws a line for each series and market", () => {
    const points = ["north", "south"].flatMap((market) => [1, 2].map((x) => ({ market, series: "only", x, y: x })));
    const svg = drawChart({ name: "test", title: "Test", x: "x", y: "y" }, points);
    expect(svg.match(/<path[^>]*marker-start/g)).toHaveLength(2);
  });
});
