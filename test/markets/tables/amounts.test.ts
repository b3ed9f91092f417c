import { expect, it } from "vitest";
import { memorySource, NumberColumn, parseAmount, readTable } from "../../../lib/markets/tables/index.ts";

it.each([
  ["$10–20", 15],
  ["52\u00a0€ - 166\u00a0€", 109],
  ["10-20 €", 15],
  ["$900 - $1,200", 1050],
  ["₹200 to ₹400", 300],
  ["$1-2 million", 1_500_000],
  ["$900-1.2K", 1050],
  ["$20-10", undefined],
  ["$10 - 20 €", undefined],
  ["$10-20 off", undefined],
  ["11-50 employees", undefined],
  ["2024-05", undefined],
])("reads the range %s as %s", (cell, middle) => {
  expect(parseAmount(cell)?.value).toBe(middle);
});

it.each([
  ["4.85 (120)", 4.85],
  ["Scored 8.5\n8.5", 8.5],
  ["Rated 4.5 out of 5", 4.5],
  ["1,246 Ratings & 82 Reviews", 1246],
  ["Â£51.77", 51.77],
  ["Note 10", undefined],
  ["8 (4)", undefined],
  ["$20 for members", undefined],
])("reads %j, as a page shows it, as %s", (cell, value) => {
  expect(parseAmount(cell)?.value).toBe(value);
});

it("converts prices that say whom or how long they are for", () => {
  expect(amounts(["₹500 for two", "₹300 for one"])).toEqual([500, 600]);
  expect(amounts(["$80 \nnight", "$450 for 5 nights"])).toEqual([80, 90]);
});

function amounts(cells) {
  const column = new NumberColumn({ file: "a.csv", decimalMark: "." }, "price");
  for (const [row, cell] of cells.entries()) column.add(cell, row);
  return [...column.finish().values];
}

it("asks before it takes round thousands for fractions", () => {
  expect(() => amounts(["$15.000", "$150.000", "$900"])).toThrow("decimal: comma");
  expect(() => amounts(["10.000+", "500+"])).toThrow("decimal: comma");
  expect(amounts(["$3.459", "$3.500"])).toEqual([3.459, 3.5]);
});

it("converts pounds to ounces", () => {
  expect(amounts(["8 ounces", "1.5 pounds"])).toEqual([8, 24]);
});

it("takes a mean and a median at the foot for no items", async () => {
  const table = await readTable(memorySource("a.csv", "name,price\nA,10\nB,20\nC,60\nMean,30\nMedian,20\n"));
  const names = [];
  for await (const rows of table.batches()) names.push(...rows.map(({ cells }) => cells[0]));
  expect(names).toEqual(["A", "B", "C"]);
});

it.each([
  [
    ["From $20", "$100 - $180*", "$30*"],
    [20, 140, 30],
  ],
  [
    ["45 mins", "1 hr 15 mins", "1h 30m", "PT2H", "1 hour"],
    [45, 75, 90, 120, 60],
  ],
  [
    ["1.5 km from centre", "850 m from centre"],
    [1.5, 0.85],
  ],
  [
    ["1.7 oz/ 50 mL", "3.4 oz / 100 mL", "1 oz (30 ml)"],
    [1.7, 3.4, 1],
  ],
  [
    ["35.6 cm (14 inch)", "40 cm"],
    [35.6, 40],
  ],
  [
    ["5 g / 100 ml", "10 g / 50 ml"],
    [5, 20],
  ],
  [
    ["2 W", "500 mW", "1 MW"],
    [2, 0.5, 1e6],
  ],
  [
    ["100 Mbps", "1 Gbps"],
    [100, 1000],
  ],
  [
    ["R$ 150.000", "R$ 89.900"],
    [150_000, 89_900],
  ],
  [
    ["$10–20", "$", "$$", "$$", "$$$", "$20–30", "$10–20"],
    [15, 7.5, 15, 15, 30, 25, 15],
  ],
  [
    ["$$", "12"],
    [Number.NaN, 12],
  ],
])("reads the column %j as %j", (cells, values) => {
  expect(amounts(cells)).toEqual(values);
});

it("refuses distances from different places", () => {
  expect(() => amounts(["1 km from centre", "200 m from beach"])).toThrow("is in m from beach");
});
