import { expect, it } from "vitest";
import { memorySource, readTable, readTables } from "../../../lib/markets/tables/index.ts";

async function cellsOf(table) {
  const all = [];
  for await (const rows of table.batches()) all.push(...rows.map(({ cells }) => cells));
  return all;
}

const FLAT = "Places in May\n\nname,tags/0,tags/10,tags/2,reviews/0/text\nInn,a,c,b,Fine\nPub,,,,\n";

it("joins a list's columns in their order, and still counts the rows that it skips", async () => {
  const [places, reviews] = (await readTables(memorySource("a.csv", FLAT))).tables;
  expect(await cellsOf(places)).toEqual([
    ["Inn", '["a","b","c"]'],
    ["Pub", ""],
  ]);
  expect(places.skipped().map(({ reason }) => reason)).toContain("title");
  expect(await cellsOf(reviews)).toEqual([["Fine", "Inn"]]);
});

it("keeps a single entry's column for a market file that names it", async () => {
  const table = await readTable(memorySource("a.csv", FLAT), { columns: ["name", "tags/2", "reviews/0/text"] });
  const [first] = await cellsOf(table);
  expect([first[table.indexOf("tags/2")], first[table.indexOf("reviews/0/text")]]).toEqual(["b", "Fine"]);
});

it("takes no heading for a list merely because it has a number", async () => {
  const headings = ["name", "USB 3.0", "Open 24/7", "price.1", "reviews_1_star", "reviews_2_star"];
  const { tables } = await readTables(memorySource("a.csv", `${headings}\nInn,yes,no,4,7,9\n`));
  expect(tables.map(({ columns }) => columns)).toEqual([headings]);
});
