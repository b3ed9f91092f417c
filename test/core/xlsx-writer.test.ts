import { strFromU8, unzipSync } from "fflate";
import { expect, it } from "vitest";
import { writeWorkbook } from "../../lib/core/xlsx-writer.ts";
import { memorySource, readTables } from "../../lib/markets/tables/index.ts";

const TEXTS = ["12345678901234567890", "007", "=1+1", '<b> & "c"', "_x0041_", "a\x1b[2Jb", "two\nlines", "😀"];

it("keeps every text as it is, and numbers as numbers", async () => {
  const rows = TEXTS.map((text) => [text, 0.5, { share: 0.25 }, true, Number.NaN]);
  const bytes = writeWorkbook([{ name: "Rivals", columns: [..."abcde"], rows }]);
  const [table] = (await readTables(memorySource("rivals.xlsx", bytes))).tables;
  expect(table.top.map(({ cells }) => cells)).toEqual(TEXTS.map((text) => [text, "0.5", "25%", "true"]));
  const xml = strFromU8(unzipSync(bytes)["xl/worksheets/sheet1.xml"]);
  expect(xml).toContain('t="inlineStr"><is><t xml:space="preserve">=1+1<');
  expect(xml).not.toContain("\x1b");
});

it("gives each sheet a name that Excel takes", async () => {
  const sheets = ["Q1/Q2: [all]", "Inns", "inns", "x".repeat(40)].map((name) => ({
    name,
    columns: ["a", "b"],
    rows: [[1, 2]],
  }));
  const { tables } = await readTables(memorySource("rivals.xlsx", writeWorkbook(sheets)));
  expect(tables.map(({ name }) => name)).toEqual(["Q1 Q2   all", "Inns", "inns (2)", `${"x".repeat(30)}…`]);
});
