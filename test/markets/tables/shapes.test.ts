import { expect, it } from "vitest";
import { htmlToText } from "../../../lib/markets/tables/index.ts";
import { readAll } from "./support.ts";

const SAID = ["We loved the room and the view of the bay.", "It was far too noisy for us to sleep at all."];
const COLUMNS = ["inn", "price"];
const ROWS = [
  ["Swan", "80"],
  ["Mill", "95"],
];

it.each([
  ["a list for each column", '{"inn": ["Swan", "Mill"], "price": [80, 95]}'],
  ["pandas' split", JSON.stringify({ columns: COLUMNS, index: [0, 1], data: ROWS })],
  ["arrays under a header", JSON.stringify([COLUMNS, ...ROWS])],
  ["a spreadsheet's range", JSON.stringify({ range: "A1:B3", values: [COLUMNS, ...ROWS] }, null, 1)],
  ["Python's dictionaries", "{'inn': 'Swan', 'price': 80}\n{'inn': \"Mill\", 'price': 95}\n"],
])("reads JSON as %s", async (_, content) => {
  expect(await readAll(content)).toMatchObject({ columns: COLUMNS, cells: ROWS });
});

it("reads texts listed under their item's name", async () => {
  const { cells } = await readAll(JSON.stringify({ Swan: [SAID[0]], Mill: [SAID[1]] }));
  expect(cells).toEqual([
    ["Swan", SAID[0]],
    ["Mill", SAID[1]],
  ]);
});

it("still finds a wrapper's reviews by their columns, though it names their item", async () => {
  const content = JSON.stringify({ data: { reviews: SAID.map((text) => ({ text, stars: 4 })), name: "Swan" } });
  for (const columns of [["text"], ["text", "parent.data.name"]]) {
    expect((await readAll(content, { columns })).cells).toEqual(SAID.map((text) => [text, "4", "Swan"]));
  }
});

it.each([
  [`2024-05-01,5,${SAID[0]}\n2024-05-02,1,${SAID[1]}\n2024-05-03,4,Fine\n`, "column 1", 3],
  [`${SAID.join("\n")}\nFine\n`, "column 1", 3],
  ["inn,2023,2024\nSwan,80,85\nMill,90,95\n", "inn", 2],
  [`Stars,Tell us in a few words of your own what you thought.\n5,${SAID[0]}\n1,${SAID[1]}\n`, "Stars", 2],
])("tells a first record from a header in %j", async (content, first, rows) => {
  const { columns, cells } = await readAll(content);
  expect([columns[0], cells.length]).toEqual([first, rows]);
});

it.each([
  ["All,60", 3],
  ["All shops,60", 3],
  ["All,25", 4],
  ["All Seasons Inn,60", 4],
])("takes %s for a total only if it adds up", async (last, rows) => {
  expect((await readAll(`name,seats\nA,10\nB,20\nC,30\n${last}\n`)).cells).toHaveLength(rows);
});

it("finds a short list of items beside the reviews in a wrapper that has a name", async () => {
  const document = { name: "Ely", inns: [{ id: 7, price: 80 }], reviews: [{ inn_id: 7, text: SAID[0] }] };
  expect((await readAll(JSON.stringify(document), { columns: ["id", "price"] })).cells).toEqual([["7", "80"]]);
});

it("drops the label of the button that unfolds a review", () => {
  const texts = ["Good phoneREAD MORE", "We ate and...More", "I want to read more"];
  expect(texts.map(htmlToText)).toEqual(["Good phone", "We ate and...", "I want to read more"]);
});
