import { describe, expect, it } from "vitest";
import { percent } from "../../../lib/core/wording.ts";
import { formatNumber } from "../../../lib/markets/engine/format.ts";
import {
  buildIndex,
  competitors,
  describeFeatures,
  itemDetails,
  listSegments,
  marketFacts,
  measures,
  openMarket,
} from "../../../lib/markets/engine/index.ts";
import { marketDefinitionSchema } from "../../../lib/markets/market-file/definition.ts";
import { inputOf, marketOf, PAPER_HOTELS } from "./support.ts";

const unit = { type: "numeric", range: [0, 1] };

/** Each item's reach where all customers have the one need. */
function reaches(feature, cells, need = "x") {
  const items = cells.map((x, at) => ({ id: `${at}`, x }));
  const market = marketOf({ features: { x: feature }, items, segments: [[need, 1]] });
  return items.map(({ id }) => Number(itemDetails(market, id).item.reach.toFixed(12)));
}

const segmentsOf = (plain) =>
  Object.fromEntries(
    listSegments(marketOf(plain)).segments.map(({ needs, customers }) => [needs.join(" + "), customers]),
  );

describe("the paper's known answers", () => {
  it("gives the hotels of Tables 1 to 3", () => {
    const market = marketOf(PAPER_HOTELS);
    expect(measures(market, "Hilton", "Marriot").overlap).toBe(210 / 660);
    expect(measures(market, "Hilton", "Westin").overlap).toBe(330 / 660);
    expect(measures(market, "Marriot", "Westin")).toMatchObject({ overlap: 460 / 660, contested: 1 });
  });

  it.each([
    ["Figure 2", { x: unit, y: unit }, [0.3, 0.3, 0.2, 0.7], 0.06],
    ["weights", { x: { ...unit, weight: 0.8 }, y: { ...unit, weight: 0.4 } }, [0.5, 0.3, 0.5, 0.6], 0.048],
    ["two and three stars", { x: { type: "ordinal", levels: [1, 2, 3, 4, 5] } }, [2, 0, 3, 0], 0.4],
  ])("gives the overlap for %s", (_, features, [x, y, otherX, otherY], overlap) => {
    const items = [
      { id: "i", x, y },
      { id: "j", x: otherX, y: otherY },
    ];
    const market = marketOf({ features, items, segments: [[Object.keys(features).join(" + "), 1]] });
    expect(measures(market, "i", "j").overlap).toBeCloseTo(overlap, 15);
  });
});

describe("values", () => {
  it("ranks numbers, so that an outlier flattens nothing", () => {
    expect(reaches({ type: "numeric" }, [1, 2, 2, 1e9])).toEqual([0.25, 0.75, 0.75, 1]);
    expect(reaches({ type: "numeric", better: "lower" }, [1, 2, 2, 1e9])).toEqual([1, 0.75, 0.75, 0.25]);
  });

  it("clamps to a range, and turns it round where lower is better", () => {
    expect(reaches({ type: "numeric", range: [10, 20], better: "lower" }, [5, 12, 25])).toEqual([1, 0.8, 0]);
  });

  it("follows a demand curve as written, in any order of its points, and flat outside them", () => {
    const demand = [
      [60, 0.1],
      [5, 0.9],
      [20, 0.4],
    ];
    expect(reaches({ type: "numeric", better: "lower", demand }, [0, 5, 40, 60, 99])).toEqual([
      0.9, 0.9, 0.25, 0.1, 0.1,
    ]);
  });

  it("gives an empty cell the lower median, marks it, and lets it meet no threshold", () => {
    const cells = [1, 2, 3, 4, null];
    expect(reaches({ type: "numeric", range: [0, 4], better: "lower" }, cells).at(-1)).toBe(0.5);
    expect(reaches({ type: "numeric", weight: 0.5 }, cells, "x<=3")).toEqual([1, 1, 1, 0, 0]);
    const market = marketOf({ features: { x: unit }, items: [{ id: "a", x: 1 }, { id: "b" }], segments: [["x", 1]] });
    expect(competitors(market, { item: "a", with: ["values"] }).competitors).toMatchObject([
      { estimates: ["x"], values: [{ value: 1, estimate: true }] },
    ]);
    expect(marketFacts(market).features).toMatchObject([{ name: "x", estimated: 1 }]);
  });

  it("compares levels by position, or as numbers where they are numbers", () => {
    const levels = ["Poor", "Fair", "Good"];
    expect(reaches({ type: "ordinal", levels }, levels, "x >= fair")).toEqual([0, 1, 1]);
    expect(reaches({ type: "ordinal", levels: [3, 2, 1] }, [3, 2, 1], "x<=2.5")).toEqual([0, 1, 1]);
  });

  it("leaves out an optional feature that has no cells, and keeps it in the definition for the next upload", () => {
    const input = inputOf({ ...PAPER_HOTELS, features: { ...PAPER_HOTELS.features, x: { ...unit, optional: true } } });
    input.cells.delete("x");
    const { features, definition } = openMarket(buildIndex(input));
    expect(features.map(({ name }) => name)).toEqual(Object.keys(PAPER_HOTELS.features));
    expect(definition.features.x.optional).toBe(true);
  });

  it("refuses a column with no known cell", () => {
    expect(() => reaches({ type: "numeric" }, [null, null])).toThrow('items.csv, column "x": No item has a value');
  });

  it("does not let one kind review beat 200 mostly kind ones, unless asked for the paper's share", () => {
    const reviewsOf = (item, kind, all) =>
      Array.from({ length: all }, (_, at) => ({ item, needs: ["staff"], positive: at < kind ? ["staff"] : [] }));
    const plain = {
      features: { staff: { type: "opinion" } },
      items: ["one", "many", "poor", "none"].map((id) => ({ id })),
      reviews: [...reviewsOf("one", 1, 1), ...reviewsOf("many", 180, 200), ...reviewsOf("poor", 19, 199)],
    };
    const valuesOf = (market) => plain.items.map(({ id }) => itemDetails(market, id).values[0]);
    expect(valuesOf(marketOf(plain))).toMatchObject([
      { value: 3.5 / 6, mentions: 1, estimate: false },
      { value: 182.5 / 205, mentions: 200, positive: 180 },
      { value: 21.5 / 204 },
      { value: 0.5, mentions: 0, estimate: true },
    ]);
    expect(valuesOf(marketOf({ ...plain, opinions: "paper" })).map(({ value }) => value)).toEqual([
      1,
      0.9,
      19 / 199,
      0,
    ]);
  });

  it("covers a categorical feature by the values that both have, of all in the market", () => {
    const items = [["a", "b", "c"], ["B", "c", "d"], ["e"]].map((x, at) => ({ id: `${at}`, x }));
    const market = marketOf({ features: { x: { type: "categorical" } }, items, segments: [["x", 1]] });
    expect(measures(market, "0", "1").overlap).toBe(2 / 5);
  });

  it("describes a number for a slider", () => {
    const items = [40, 80, 100, 120, 1000].map((price, at) => ({ id: `${at}`, price }));
    const market = marketOf({ features: { price: { type: "numeric", unit: "$" } }, items, segments: [["price", 1]] });
    expect(describeFeatures(market).features).toMatchObject([
      { usual: "$100", step: 1, spread: { min: 40, lowerQuartile: 80, median: 100, upperQuartile: 120, max: 1000 } },
    ]);
  });

  it("writes numbers as people do", () => {
    const written = [[1078, "$"], [89.5, "€"], [-3, "$"], [12.345, "kg"], [40, "%"], [2019], [25000], [0.00123]];
    expect(written.map(([value, of]) => formatNumber(value, of)).join(" ")).toBe(
      "$1,078 €89.50 -$3 12.35 kg 40% 2019 25,000 0.00123",
    );
    expect([0, 0.00004, 0.697].map(percent)).toEqual(["0%", "<0.01%", "70%"]);
  });
});

describe("segments", () => {
  const diners = {
    features: {
      price: { type: "numeric", always: true },
      cuisine: { type: "categorical", always: true },
      wifi: { type: "binary" },
    },
    items: [
      { id: "a", price: 9, cuisine: ["pizza", "pasta", "c++", "salad"] },
      { id: "b", price: 5 },
    ],
  };

  it("splits a review among the values of its item that it names, or else among them all", () => {
    const named = { item: "a", needs: ["cuisine=pizza", "cuisine=pasta", "cuisine=sushi"] };
    expect(segmentsOf({ ...diners, reviews: [named] })).toEqual({
      "price + cuisine=pasta": 0.5,
      "price + cuisine=pizza": 0.5,
    });
    expect(Object.values(segmentsOf({ ...diners, reviews: [{ item: "a", needs: ["wifi"] }] }))).toEqual([
      0.25, 0.25, 0.25, 0.25,
    ]);
  });

  it("adds no value without an item or a value to go by, and makes no segment of a silent review", () => {
    const reviews = [
      { item: "b", needs: ["wifi"] },
      { item: "gone", needs: ["wifi"] },
      { item: "a", needs: [] },
    ];
    expect(segmentsOf({ ...diners, reviews, segments: [["wifi", 3]] })).toEqual({ "price + wifi": 5 });
  });

  it("reads needs however they are typed", () => {
    const typed = [
      "wifi + price<=1200 + cuisine=c++",
      " Cuisine = C++ + WIFI=yes+Price ≤ $1,200.0 + ",
      "cuisine + cuisine=c++ + wifi+price<=1200",
    ];
    expect(segmentsOf({ ...diners, segments: typed.map((needs) => [needs, 1]) })).toEqual({
      "price<=1200 + cuisine=c++ + wifi": 3,
    });
  });

  it.each([
    ["wfii", 'The market has no feature "wfii". Did you mean "wifi"?'],
    ["constructor", 'The market has no feature "constructor"'],
    ["price<=cheap", '"price" takes a number'],
    ["price<=1,5,0", '"price" takes a number'],
    ["cuisine>pizza", '"cuisine" is categorical'],
  ])("names the row of the need %s", (needs, message) => {
    const segments = [
      ["wifi", 1],
      [needs, 1],
    ];
    expect(() => marketOf({ ...diners, segments })).toThrow(`searches.csv, row 3, column "needs": ${message}`);
  });

  it("keeps the customers whom nobody can serve, and reports their need", () => {
    const market = marketOf({
      ...diners,
      segments: [
        ["cuisine=Sushi", 3],
        ["price", 1],
      ],
    });
    expect(itemDetails(market, "a").item.reach).toBe(0.25);
    expect(marketFacts(market)).toMatchObject({ unmetNeeds: ["cuisine=sushi"], unneededFeatures: ["wifi"] });
  });

  it("drops rare segments only when asked, and then marks the answer", () => {
    expect(competitors(marketOf(PAPER_HOTELS), { item: "Hilton" }).approximate).toBe(false);
    const answer = competitors(marketOf({ ...PAPER_HOTELS, minCustomers: 100 }), { item: "Hilton", k: 1 });
    expect(answer).toMatchObject({ approximate: true, item: { reach: 220 / 470 } });
    expect(answer.notes).toEqual(["Approximate: 3 rare segments, with 29% of customers, are left out."]);
    expect(() => marketOf({ ...PAPER_HOTELS, minCustomers: 251 })).toThrow("No segment has 251 customers");
  });

  it("builds a market without segments when no review mentions anything", () => {
    expect(marketOf({ ...diners, reviews: [{ item: "a", needs: [] }] }).hasSegments).toBe(false);
  });
});

describe("a market file", () => {
  const faultOf = (x, more = {}) =>
    marketDefinitionSchema.safeParse({
      market: "m",
      items: { file: "a", id: "id" },
      segments: { file: "b" },
      features: { x },
      ...more,
    }).error?.issues[0].message;
  const falling = [
    [5, 1],
    [60, 0],
  ];

  it.each([
    [{ type: "numeric", demand: falling }, {}, "disagrees with `better: higher`"],
    [{ type: "numeric", better: "lower", demand: falling, range: [0, 9] }, {}, "not both"],
    [{ type: "numeric", range: [9, 0] }, {}, "must be the smaller"],
    [{ type: "binary", weight: 0 }, {}, "Too small"],
    [{ type: "ordinal", levels: ["a", "A"] }, {}, "listed twice"],
    [{ type: "opinion" }, {}, "needs a `reviews` file"],
    [{ type: "binary" }, { items: undefined }, "or both"],
    [{ type: "binary" }, { scope: { within: { price: 0.5 } } }, "such as 50%"],
    [{ type: "binary" }, { scope: { where: ["nights<many"] } }, "needs a number"],
  ])("refuses %j %j", (feature, more, message) => {
    expect(faultOf(feature, more)).toContain(message);
  });
});
