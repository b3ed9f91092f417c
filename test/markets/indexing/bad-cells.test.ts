import { describe, expect, it } from "vitest";
import { openPlan } from "../../../lib/markets/indexing/plan.ts";
import { csv, prepare } from "./support.ts";

const HEADINGS = ["id", "price", "weight", "pool", "grade", "lat", "lon", "kind"];
const inn = (at) => [
  `inn ${at}`,
  `$${80 + at}`,
  `${2 + at} kg`,
  at % 2 ? "yes" : "no",
  "AB"[at % 2],
  44 + at / 10,
  -73,
  "Inn",
];
const INNS = Array.from({ length: 12 }, (_, at) => inn(at));
const MARKET = {
  features: {
    price: { type: "numeric" },
    weight: { type: "numeric" },
    pool: { type: "binary" },
    grade: { type: "ordinal", levels: ["B", "A"] },
    kind: { type: "categorical" },
  },
  scope: { near: { lat: "lat", lon: "lon", km: 5 } },
};
const withCell = (rows, at, column, cell) => rows.with(at, rows[at].with(HEADINGS.indexOf(column), cell));
const planOf = async (options) => openPlan((await prepare({ ...MARKET, ...options })).plan);
const examplesOf = ({ findings }, ...codes) =>
  findings.flatMap(({ code, examples }) => (codes.includes(code) ? examples : []));

/** The first six inns are in one file, and the rest in another. */
const inTwoFiles = (rows, ...more) => ({
  "a.csv": csv([...HEADINGS, ...more], ...rows.slice(0, 6)),
  "b.csv": csv([...HEADINGS, ...more], ...rows.slice(6)),
});
const LAYOUTS = {
  "files of items": (rows) => ({
    files: inTwoFiles(rows),
    items: { file: ["a.csv", "b.csv"], id: "id" },
    reviews: undefined,
  }),
  "files of reviews": (rows) => ({
    files: inTwoFiles(
      rows.map((row) => [...row, "Fine"]),
      "text",
    ),
    items: undefined,
    reviews: { file: ["a.csv", "b.csv"], item: "id", text: "text" },
  }),
};

describe.each(Object.entries(LAYOUTS))("in %s", (_, layout) => {
  it.each([
    ["price", "ask us"],
    ["price", "€90"],
    ["weight", "5 km"],
    ["weight", "4000"],
    ["pool", "maybe"],
    ["grade", "Z"],
    ["lat", "445.67"],
  ])("one bad %s (%s) is a finding with its file, row and column, wherever it stands", async (column, text) => {
    for (const [at, file, row] of [
      [0, "a.csv", 2],
      [8, "b.csv", 4],
    ]) {
      const [bad, blank] = await Promise.all(
        [text, ""].map((cell) => planOf(layout(withCell(INNS, at, column, cell)))),
      );
      expect(examplesOf(bad, "unreadable-values", "impossible-places")).toEqual([{ file, row, column, text }]);
      expect([bad.cells, bad.columns]).toEqual([blank.cells, blank.columns]);
    }
  });

  it("a column of bad cells is refused at its first, in the user's own file", async () => {
    const rows = [7, 8, 9].reduce((all, at) => withCell(all, at, "price", "ask us"), INNS);
    await expect(planOf(layout(rows))).rejects.toThrow('b.csv, row 3, column "price": "ask us" is not a number');
  });

  it("an entity is the character that it stands for", async () => {
    const rows = withCell(withCell(INNS, 0, "kind", "Bed &amp; Breakfast"), 1, "kind", "Bed & Breakfast");
    expect(new Map((await planOf(layout(rows))).cells).get("kind").values).toEqual(["Bed & Breakfast", "Inn"]);
  });
});

it("leaves out the rest of a review that a line break moved into the column of items", async () => {
  const plan = await planOf(LAYOUTS["files of reviews"](withCell(INNS, 8, "id", "It went on and on. ".repeat(60))));
  expect(plan.ids).toHaveLength(11);
  expect(examplesOf(plan, "broken-rows")).toMatchObject([{ file: "b.csv", row: 4, column: "id" }]);
});

it("says which items have one id, where another column tells them apart", async () => {
  const market = LAYOUTS["files of items"](withCell(INNS, 8, "id", "inn 1"));
  const plan = await planOf({ ...market, items: { ...market.items, id: ["id", "price"] } });
  expect(examplesOf(plan, "shared-ids")).toEqual([{ file: "b.csv", row: 4, column: "id", text: "inn 1 | $88" }]);
});
