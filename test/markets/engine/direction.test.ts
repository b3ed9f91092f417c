import { expect, test } from "vitest";
import { competitors, improvements, listSegments, marketFacts, versus } from "../../../lib/markets/engine/index.ts";
import { idsOf, marketOf } from "./support.ts";

const policies = (better) =>
  marketOf({
    features: { deductible: { type: "numeric", better, always: true }, roadside: { type: "binary" } },
    items: [100, 600, 800, 900, 5000].map((deductible) => ({ id: `d${deductible}`, deductible, roadside: true })),
    reviews: [{ item: "d600", needs: ["deductible", "roadside"] }],
    segments: [
      ["deductible", 5],
      ["deductible>=800", 3],
    ],
  });

test("a number of unknown direction is no need, wins nothing and gets no advice", () => {
  expect(improvements(policies("higher"), { item: "d600" }).improvements).toHaveLength(1);
  const market = policies("unknown");
  expect(improvements(market, { item: "d600" }).improvements).toEqual([]);
  expect(listSegments(market).segments.map(({ needs }) => needs)).toEqual([["deductible>=800"], ["roadside"]]);
  const compared = versus(market, { item: "d600", rival: "d800" }).features;
  expect(compared.find(({ feature }) => feature === "deductible").winner).toBe("unknown");
  expect(marketFacts(market).unneededFeatures).toEqual([]);
});

test("it still counts for likeness", () => {
  expect(idsOf(competitors(policies("unknown"), { item: "d800", by: "closest", k: 1 }))).toEqual(["d900"]);
});
