import { describe, expect, it } from "vitest";
import { itemDetails, listSegments, measures } from "../../../lib/markets/engine/index.ts";
import { build, FEATURES, ITEMS } from "./support.ts";

const withItems = (items, changes = {}) => build({ files: { "items.csv": items }, ...changes });
const withColumn = (cells, feature, changes = {}) => {
  const rows = cells.map((cell, at) => `${"abc"[at] ?? at},Hotel ${at},100,${cell}\n`);
  return withItems(`id,name,price,x\n${rows.join("")}`, { features: { ...FEATURES, x: feature }, ...changes });
};
const valuesOf = (market, feature, ids = ["a", "b", "c"]) =>
  ids.map((item) => itemDetails(market, item).values.find((value) => value.feature === feature));

describe("ids", () => {
  it("counts a repeated row once, whatever unused columns say", async () => {
    const { report, finding } = await withItems("id,name,price,note\na,Alder,100,x\nb,Birch,120,\na,Alder,100,y\n");
    expect(report.items).toBe(2);
    expect(finding("duplicate-items")).toMatchObject({
      count: 1,
      examples: [{ file: "items.csv", row: 4, text: "a" }],
    });
  });

  it("refuses two different items with one id, naming both rows and where they differ", async () => {
    await expect(withItems(`${ITEMS}a,Alder,105\n`)).rejects.toThrow(
      /^items.csv, row 5, column "id": row 2 has the id "a" too, and another "price"/,
    );
  });

  it("says when a spreadsheet has rounded ids", async () => {
    await expect(withItems(`${ITEMS}1.2E+17,Elm,1\n1.2E+17,Fir,2\n`)).rejects.toThrow(/spreadsheet has rounded/);
  });

  it("leaves out and reports a row without an id", async () => {
    const { report, finding } = await withItems(`${ITEMS},Damson,80\n`);
    expect(report).toMatchObject({ items: 3, files: [{ rows: 4 }, { rows: 2 }] });
    expect(finding("items-without-id").examples).toEqual([{ file: "items.csv", row: 5, text: "Damson, 80" }]);
  });

  it("keeps ids as text, with names that JavaScript objects have too", async () => {
    const ids = ["a", "007", "7", "NA", "__proto__", "constructor", "9007199254740993", "9007199254740992"];
    const { market } = await withItems(`id,name,price\n${ids.map((id) => `${id},,100\n`).join("")}`);
    expect(ids.map((id) => market.items.rowOf(id))).toEqual([...ids.keys()]);
  });

  it.each([
    ["id,name,price\n", /items.csv: there are no items/],
    ["id,name,price\n,Alder,1\n", /column "id": every cell is empty/],
    ["id,name,prize\na,Alder,1\n", /column "price": there is no such column. Did you mean "prize"/],
    [`id,name,price\n${"x".repeat(1001)},Alder,1\n`, /row 2, column "id": the id is longer/],
  ])("refuses a table that makes no market (%#)", (items, message) =>
    expect(withItems(items)).rejects.toThrow(message),
  );
});

describe("cells", () => {
  it("reads levels in any case and number format, and marks an empty one as an estimate", async () => {
    const words = await withColumn(["GOOD", "very  good", ""], {
      type: "ordinal",
      levels: ["poor", "good", "very good"],
    });
    expect(valuesOf(words.market, "x")).toMatchObject([{ value: "good" }, { value: "very good" }, { estimate: true }]);
    const stars = await withColumn(["4.0", "5 stars", "3"], { type: "ordinal", levels: [3, 4, 5] });
    expect(valuesOf(stars.market, "x").map(({ value }) => value)).toEqual(["4", "5", "3"]);
  });

  it("gives a categorical value one name, and no pool to a pool table", async () => {
    const cells = ['"Fast wifi – 654 Mbps, Internet"', "Pool table", '"[""Outdoor pool""]"'];
    const { market } = await withColumn(cells, {
      type: "categorical",
      values: { wifi: { match: ["wifi", "internet"] }, pool: { not: ["pool table"] } },
    });
    expect(valuesOf(market, "x").map(({ value }) => value)).toEqual([["wifi"], ["Pool table"], ["pool"]]);
  });

  it.each([
    [{ type: "binary" }, ["yes", "maybe"], /"maybe" is neither a yes nor a no/],
    [{ type: "ordinal", levels: [1, 2] }, ["1", "1.5"], /"1.5" is not one of the levels \(1, 2\)/],
    [{ type: "numeric" }, ["1", "plenty"], /"plenty" is not a number/],
  ])("names the place of a cell that does not fit %j", async (feature, cells, message) => {
    const failure = await withColumn(cells, feature).catch((error) => error);
    expect(failure.message).toMatch(message);
    expect(failure.place).toEqual({ file: "items.csv", row: 3, column: "x" });
  });

  it("estimates and reports a stray word among many numbers, once though the scope reads it too", async () => {
    const cells = ["call us", ...new Array(60).fill(5)];
    const { market, finding } = await withColumn(cells, { type: "numeric" }, { scope: { within: { x: "10%" } } });
    expect(valuesOf(market, "x", ["a"])).toMatchObject([{ value: 5, estimate: true }]);
    expect(finding("unreadable-values")).toMatchObject({
      count: 1,
      examples: [{ row: 2, column: "x", text: "call us" }],
    });
  });

  it("refuses an empty column of numbers, unless the feature is optional", async () => {
    await expect(withColumn(["", "N/A"], { type: "numeric" })).rejects.toThrow(/column "x": every cell is empty/);
    const { report, finding, market } = await withColumn(["", "N/A"], { type: "numeric", optional: true });
    expect(report.features.map(({ name }) => name)).toEqual(Object.keys(FEATURES));
    expect(market.definition.features.x).toBeDefined();
    expect(finding("empty-columns").examples).toEqual([{ file: "items.csv", text: "x" }]);
  });

  it("finds an optional key that first appears far down a JSON file", async () => {
    const records = Array.from({ length: 5000 }, (_, at) => ({
      id: "ab"[at] ?? `item-${at}`,
      name: "Hotel",
      price: 1,
    }));
    const items = [...records, { id: "z", name: "Hotel", price: 1, x: 7 }]
      .map((record) => JSON.stringify(record))
      .join("\n");
    const { market } = await withItems(items, { features: { ...FEATURES, x: { type: "numeric", optional: true } } });
    expect(valuesOf(market, "x", ["z"])).toMatchObject([{ value: 7, estimate: false }]);
  });
});

describe("a segments file", () => {
  const withSegments = (segments, changes = {}) =>
    build({
      files: { "items.csv": "id,name,price,amenities\na,A,100,Wi-Fi\nb,B,130,Internet\n", "s.csv": segments },
      segments: { file: "s.csv" },
      features: { price: FEATURES.price, amenities: { type: "categorical" } },
      reviews: undefined,
      ...changes,
    });

  it("adds up repeated rows, skips a total, and spells values as the cells do", async () => {
    const { market, report, history } = await withSegments(
      "needs,customers\namenities=WiFi,2\nprice<=120,4\namenities=WiFi,1\namenities=internet,3\nTotal,10\n",
    );
    expect(listSegments(market).segments).toMatchObject([
      { needs: ["amenities=wifi"], customers: 6 },
      { needs: ["price<=120"], customers: 4 },
    ]);
    expect(measures(market, "a", "b").overlap).toBeCloseTo(0.6);
    expect([report.reviews, report.enoughReviews, history]).toEqual([0, undefined, undefined]);
  });

  it.each([
    ["price,1\nprice,many\n", 'row 3, column "customers"'],
    ["price,-1\n", 'row 2, column "customers"'],
    ["price,1\nprize,1\n", 'row 3, column "needs"'],
  ])("names the place of a bad row (%#)", (rows, place) =>
    expect(withSegments(`needs,customers\n${rows}`)).rejects.toThrow(`s.csv, ${place}`),
  );
});

describe("a rule that names a feature", () => {
  const changes = {
    features: { ...FEATURES, price: { type: "numeric", column: "cost" } },
    scope: { within: { price: "10%" }, where: ["price>50"] },
  };
  const inScope = ({ market }) => ["b", "c"].filter((rival) => measures(market, "a", rival).inScope);

  it("reads the feature's column", async () => {
    expect(inScope(await withItems("id,name,cost\na,A,100\nb,B,105\nc,C,200\n", changes))).toEqual(["b"]);
  });

  it("gives way to a column of that name", async () => {
    const items = "id,name,cost,price\na,A,100,60\nb,B,105,90\nc,C,200,61\n";
    expect(inScope(await withItems(items, changes))).toEqual(["c"]);
  });
});
